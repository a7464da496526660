#include "worker/leaks.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "tree/nodes.hpp"
#include "worker/handler_stacks.hpp"
#include "worker/incident.hpp"

extern "C" {
[[gnu::weak]] int __lsan_do_recoverable_leak_check();
[[gnu::weak]] void __lsan_ignore_object(const void*);
[[gnu::weak]] void __lsan_disable();
[[gnu::weak]] void __lsan_enable();
[[gnu::weak]] int __sanitizer_get_ownership(const volatile void*);
[[gnu::weak]] int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void*, std::size_t),
                                                            void (*)(const volatile void*));
}

namespace coppice::detail {
namespace {

constexpr std::size_t log_capacity = 1 << 20;
constexpr unsigned max_batch_doublings = 13;
constexpr std::uint64_t max_batch_weight = 1 << 21;

// The blocks that executions allocate. It is mapped memory, where the sanitizer looks for no pointers.
struct AllocationLog {
  const void** blocks = nullptr;
  std::atomic<std::uint64_t> size = 0;   // Beyond the capacity, if blocks were left out.
  std::atomic<std::uint64_t> bytes = 0;  // Of this execution. Threads may lose a few.
  std::atomic<bool> open = false;
  std::uint64_t largest_block = 0;
};

constinit AllocationLog allocations;
bool forgiving_since_start = false;

// Returns what it held. Beside another writer, it may lose what that adds.
std::uint64_t add_alone(std::atomic<std::uint64_t>& counter, std::uint64_t more) {
  const std::uint64_t before = counter.load(std::memory_order_relaxed);
  counter.store(before + more, std::memory_order_relaxed);
  return before;
}

void log_allocation(const volatile void* block, std::size_t size) {
  if (!allocations.open.load(std::memory_order_relaxed)) return;
  // A locked instruction took 8% of the time of an interpreter.
  const std::size_t place = !has_started_threads() ? add_alone(allocations.size, 1)
                                                   : allocations.size.fetch_add(1, std::memory_order_relaxed);
  if (place < log_capacity) allocations.blocks[place] = const_cast<const void*>(block);
  add_alone(allocations.bytes, size + sizeof(void*));
  if (size > allocations.largest_block) record_incident_here(Incident::Kind::memory);
}

void forgive_blocks(std::size_t begin, std::size_t end) {
  std::for_each(allocations.blocks + begin, allocations.blocks + end, __lsan_ignore_object);
}

// The check's own frames would lie over the body's, and a pointer left there makes its block look reachable.
[[gnu::noinline]] void wipe_dead_frames() {
  std::array<volatile std::uintptr_t, 4096> words;
  for (volatile std::uintptr_t& word : words) word = 0;
}

void forgive_from_start(int, char**, char** environment) {
  for (; __lsan_disable != nullptr && *environment != nullptr; ++environment) {
    const std::string_view entry = *environment;
    if (entry.substr(0, entry.find('=')) != worker_variable) continue;
    __lsan_disable();
    forgiving_since_start = true;
    return;
  }
}

// It runs before the initialisers of every module.
[[gnu::section(".preinit_array"), gnu::used]] void (*forgive_from_start_entry)(int, char**,
                                                                               char**) = forgive_from_start;

}  // namespace

LeakWatch::LeakWatch(std::uint64_t largest_block) {
  if (__lsan_do_recoverable_leak_check == nullptr) return;
  void* memory = mmap(nullptr, log_capacity * sizeof(void*), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  allocations.blocks = static_cast<const void**>(memory);
  allocations.largest_block = largest_block;
  available_ = memory != MAP_FAILED &&
               __sanitizer_install_malloc_and_free_hooks(log_allocation, [](const volatile void*) {}) != 0;
}

void LeakWatch::begin() {
  if (std::exchange(forgiving_since_start, false)) __lsan_enable();
  allocations.size.store(survivors_, std::memory_order_relaxed);
  allocations.bytes.store(0, std::memory_order_relaxed);
  allocations.open.store(true, std::memory_order_relaxed);
}

bool LeakWatch::end(const Node& input) {
  allocations.open.store(false, std::memory_order_relaxed);
  const std::size_t logged = allocations.size.load(std::memory_order_relaxed);
  const void** blocks = allocations.blocks;
  const auto is_freed = [](const void* block) { return __sanitizer_get_ownership(block) == 0; };
  const auto survivors = static_cast<std::size_t>(
      std::remove_if(blocks + survivors_, blocks + std::min(logged, log_capacity), is_freed) - blocks);
  // A check or an assumption leaves the body by an exception that it was not written for.
  if (status->incident.kind != Incident::Kind::none) {
    forgive_blocks(survivors_, survivors);
    return false;
  }
  const bool is_suspect = survivors > survivors_ || logged > log_capacity;
  if (is_suspect) {
    survivors_ = survivors;
    suspects_weight_ += suspects_.emplace_back(input)->weight;
  }
  const bool is_outgrown = status->allocation_room != 0 && allocations.bytes > status->allocation_room;
  if (is_check_due() || is_outgrown) check_suspects();
  if (is_outgrown) {
    status->outgrown_by = allocations.bytes;
    record_incident(Incident::Kind::outgrown);
  }
  return is_suspect && checks_ == LeakChecks::at_once && status->incident.kind == Incident::Kind::none;
}

bool LeakWatch::is_check_due() const {
  if (checks_ != LeakChecks::in_batches) return checks_ == LeakChecks::at_once;
  return suspects_.size() >> std::min(batches_, max_batch_doublings) != 0 ||
         suspects_weight_ > max_batch_weight || survivors_ > log_capacity / 2;
}

void LeakWatch::check_suspects() {
  if (suspects_.empty()) return;
  wipe_dead_frames();
  if (__lsan_do_recoverable_leak_check() != 0) {
    const ScratchScope scratch;
    Node* inputs = new_items(suspects_.size());
    std::ranges::transform(suspects_, inputs, [](const Tree& suspect) { return *suspect; });
    published_ = Tree(list_node(inputs, suspects_.size()));
    status->suspects = *published_;
    record_incident(Incident::Kind::leak);
    forgive_blocks(0, survivors_);  // So that no later check reports them again.
  }
  suspects_.clear();
  suspects_weight_ = survivors_ = 0;
  ++batches_;
}

void forgiving_leaks(void (*work)()) {
  if (__lsan_disable != nullptr) __lsan_disable();
  work();
  if (__lsan_enable != nullptr) __lsan_enable();
}

}  // namespace coppice::detail
