#include "worker/handler_stacks.hpp"

#include <atomic>
#include <csignal>
#include <memory>
#include <new>

#include "coppice/detail/scopes.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t handler_stack_bytes = 1 << 16;

bool providing_stacks = false;
std::atomic<bool> started_threads = false;

class HandlerStack {
 public:
  HandlerStack() {
    stack_t present{};
    if (sigaltstack(nullptr, &present) != 0 || (present.ss_flags & SS_DISABLE) == 0)
      return;  // A sanitizer's.
    const EngineScope scope;
    memory_.reset(new (std::nothrow) char[handler_stack_bytes]);
    const stack_t own{memory_.get(), 0, handler_stack_bytes};
    if (memory_ != nullptr) sigaltstack(&own, nullptr);
  }
  HandlerStack(const HandlerStack&) = delete;
  ~HandlerStack() {
    const stack_t none{nullptr, SS_DISABLE, 0};
    if (memory_ != nullptr) sigaltstack(&none, nullptr);
  }

 private:
  std::unique_ptr<char[]> memory_;
};

struct ThreadStart {
  void* (*run)(void*);
  void* argument;
};

void* run_with_handler_stack(void* erased) {
  const ThreadStart start = *std::unique_ptr<ThreadStart>(static_cast<ThreadStart*>(erased));
  const HandlerStack stack;
  return start.run(start.argument);
}

}  // namespace

void provide_handler_stacks() {
  [[maybe_unused]] static const auto* const own = new HandlerStack;  // Handlers run until the very end.
  providing_stacks = true;
}

bool has_started_threads() { return started_threads; }

int start_thread(decltype(&pthread_create) create, pthread_t* thread, const pthread_attr_t* attributes,
                 void* (*run)(void*), void* argument) {
  started_threads = true;
  auto* start = providing_stacks ? (EngineScope(), new (std::nothrow) ThreadStart{run, argument}) : nullptr;
  if (start == nullptr) return create(thread, attributes, run, argument);
  const int error = create(thread, attributes, run_with_handler_stack, start);
  if (error != 0) delete start;
  return error;
}

}  // namespace coppice::detail
