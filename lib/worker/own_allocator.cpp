// The choice is made inside the operators themselves. No choice by the engine's own code would do: it shares
// the C++ runtime with the user's code, and every instance of a template that both use.
#include "worker/own_allocator.hpp"

#include <pthread.h>

#include <cstdlib>
#include <new>
#include <unordered_set>

#include "coppice/detail/scopes.hpp"
#include "coverage/detour.hpp"
#include "coverage/point_table.hpp"

extern "C" [[gnu::weak]] void __sanitizer_print_stack_trace();

namespace coppice::detail {
namespace {

template <class T>
struct FromMalloc {
  using value_type = T;

  FromMalloc() = default;
  template <class Other>
  explicit FromMalloc(const FromMalloc<Other>& /*other*/) {}

  T* allocate(std::size_t count) {
    void* block = std::calloc(count, sizeof(T));  // NOLINT(bugprone-sizeof-expression): T may be a pointer.
    return block != nullptr ? static_cast<T*>(block) : throw std::bad_alloc();
  }
  void deallocate(T* block, std::size_t /*count*/) { std::free(block); }
  bool operator==(const FromMalloc&) const = default;
};

// Its own type, so that no code of the set is shared with the user. The address is inverted, or LeakSanitizer
// would find it here.
enum class HiddenAddress : std::uintptr_t {};

class EngineBlocks {
 public:
  void* allocate(std::size_t size) {
    void* block = std::malloc(size);
    if (block == nullptr) throw std::bad_alloc();
    lock();
    blocks_.insert(hidden(block));
    unlock();
    return block;
  }

  // Returns false for one of the user's.
  bool release(void* block) {
    lock();
    const bool is_own = blocks_.erase(hidden(block)) > 0;
    unlock();
    if (is_own) std::free(block);
    return is_own;
  }

  void lock() { pthread_mutex_lock(&mutex_); }
  void unlock() { pthread_mutex_unlock(&mutex_); }

 private:
  static HiddenAddress hidden(void* block) { return HiddenAddress{~reinterpret_cast<std::uintptr_t>(block)}; }

  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
  std::unordered_set<HiddenAddress, std::hash<HiddenAddress>, std::equal_to<HiddenAddress>,
                     FromMalloc<HiddenAddress>>
      blocks_;
};

EngineBlocks* engine_blocks = nullptr;

// Some forms have a second argument, a size or std::nothrow, which is passed on.
constexpr std::size_t forms_of_new = 4;
constexpr std::size_t forms_of_delete = 6;
void* users_operators[forms_of_new + forms_of_delete];

template <std::size_t Form>
void* choosing_new(std::size_t size, std::uintptr_t more) {
  if (who_is_in_charge() == InCharge::engine) return engine_blocks->allocate(size);
  return reinterpret_cast<decltype(&choosing_new<Form>)>(users_operators[Form])(size, more);
}

template <std::size_t Form>
void choosing_delete(void* block, std::uintptr_t more) {
  if (!engine_blocks->release(block))
    reinterpret_cast<decltype(&choosing_delete<Form>)>(users_operators[Form])(block, more);
}

struct Operator {
  void* function;
  void* choosing;
};

template <class... More>
Operator new_operator(void* (*function)(std::size_t, More...), decltype(&choosing_new<0>) choosing) {
  return {reinterpret_cast<void*>(function), reinterpret_cast<void*>(choosing)};
}

template <class... More>
Operator delete_operator(void (*function)(void*, More...), decltype(&choosing_delete<0>) choosing) {
  return {reinterpret_cast<void*>(function), reinterpret_cast<void*>(choosing)};
}

bool is_in_users_module(const Operator& form) {
  const std::uint32_t number = code_module_holding(reinterpret_cast<std::uint64_t>(form.function));
  return number != max_code_modules && !code_module(number).is_system;
}

// Clang links a sanitizer's operators into the executable. Only the user's give coverage.
bool is_instrumented_allocator() {
  hits.forget();
  try {
    void* volatile block = ::operator new(1);
    ::operator delete(block);
  } catch (const std::bad_alloc&) {
    return true;
  }
  return !hits.touched().empty();
}

}  // namespace

void bypass_users_allocator() {
  using Nothrow = const std::nothrow_t&;
  const Operator forms[] = {new_operator<>(&::operator new, choosing_new<0>),
                            new_operator<>(&::operator new[], choosing_new<1>),
                            new_operator<Nothrow>(&::operator new, choosing_new<2>),
                            new_operator<Nothrow>(&::operator new[], choosing_new<3>),
                            delete_operator<>(&::operator delete, choosing_delete<4>),
                            delete_operator<>(&::operator delete[], choosing_delete<5>),
                            delete_operator<std::size_t>(&::operator delete, choosing_delete<6>),
                            delete_operator<std::size_t>(&::operator delete[], choosing_delete<7>),
                            delete_operator<Nothrow>(&::operator delete, choosing_delete<8>),
                            delete_operator<Nothrow>(&::operator delete[], choosing_delete<9>)};
  if (engine_blocks != nullptr || !is_in_users_module(forms[0])) return;
  const bool has_sanitizer = __sanitizer_print_stack_trace != nullptr;
  if (has_sanitizer && !is_instrumented_allocator()) return;

  // The runtime's own forms lead to the plain new and delete; a sanitizer's do not. Deletes come first, to be
  // ready for any block.
  std::vector<Detour> detours;
  for (std::size_t index = std::size(forms); index-- > 0;) {
    const auto is_same = [&](const Operator& other) { return other.function == forms[index].function; };
    if (!has_sanitizer && !is_in_users_module(forms[index]) && index != forms_of_new) continue;
    if (std::any_of(forms, forms + index, is_same)) continue;
    const std::optional<Detour> detour = Detour::prepare(forms[index].function, forms[index].choosing);
    if (!detour) return;
    users_operators[index] = detours.emplace_back(*detour).original();
  }
  engine_blocks = new (FromMalloc<EngineBlocks>().allocate(1)) EngineBlocks;
  pthread_atfork([] { engine_blocks->lock(); }, [] { engine_blocks->unlock(); },
                 [] { engine_blocks->unlock(); });
  for (const Detour& detour : detours) detour.open();
}

}  // namespace coppice::detail
