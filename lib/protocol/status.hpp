// The memory that a worker shares with its supervisor: this header, then the worker's tree heap.
//
// The worker writes all of it but the first three fields. The supervisor reads the counters
// at any time, and the rest only while the worker waits or is dead. It trusts none of it, since the code
// under test can write anywhere.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

#include "protocol/journal.hpp"
#include "tree/heap.hpp"

namespace coppice::detail {

// Holds "<socket>,<shared memory id>,<protocol version>" in a worker's environment.
constexpr const char* worker_variable = "COPPICE_WORKER";

template <std::size_t Capacity>
class FixedText {
 public:
  void assign(std::string_view text) {
    size_ = std::min(text.size(), Capacity);
    std::copy_n(text.begin(), size_, letters_.begin());
    if (size_ < text.size()) std::fill_n(letters_.end() - 3, 3, '.');
  }
  std::string_view view() const { return {letters_.data(), std::min(size_, Capacity)}; }

 private:
  std::size_t size_;
  std::array<char, Capacity> letters_;
};

struct Stack {
  std::uint32_t depth;
  std::array<std::uint64_t, 128> addresses;  // Within each instruction, innermost first.
};

// What went wrong in an execution, as far as the worker could tell. The first one stands.
struct Incident {
  enum class Kind : std::uint8_t {
    none,
    discarded,
    skipped,
    check,
    exception,
    signal,
    stack_overflow,
    exit,
    leak,
    descriptors,  // Each run of the input leaves one open, or so many are open that they run out.
    worn_out,     // They run out, but only by runs that were cut short. A new worker mends that.
    outgrown,     // It allocated more than `allocation_room`. It must run again in a worker with more.
    memory,
    error
  };

  std::atomic<Kind> kind;
  int line;
  FixedText<1024> file;
  FixedText<512> type;  // Of an exception, or of the error that AddressSanitizer found.
  Stack stack;
  FixedText<16384> message;
};

// Where and why.
std::string describe_discard(const Incident& incident);
std::string describe_skip(const Incident& incident);

enum class Phase : std::uint8_t { starting, idle, building, body, ending };

// Bits that the supervisor sets and the worker clears between executions.
enum Attention : std::uint32_t {
  please_stop = 1,
  please_report = 2,
  please_read = 4,
  please_check_memory = 8
};

struct Status {
  alignas(64) std::atomic<std::uint32_t> attention;
  bool watches_memory_closely;    // Then please_check_memory stays set.
  std::uint64_t allocation_room;  // What an execution may allocate. Zero for any amount. See Quarantine.
  std::uint64_t outgrown_by;      // What one did.
  std::atomic<Phase> phase;
  std::atomic<std::uint64_t> runs;        // Of any input. While it stands still, one execution is going on.
  std::atomic<std::uint64_t> executions;  // Of new inputs.
  std::atomic<std::uint64_t> discarded;
  std::atomic<std::uint64_t> known_hits;  // New inputs that ended in a failure that was reported before.
  std::uint64_t loaded;                   // The stored inputs of this round that have started to run.
  bool is_loading;                        // Whether the last of those is still running.
  std::uint64_t heap_address;             // In the worker.
  Node input;
  Node suspects;  // After a leak: a list of the inputs that may have caused it.
  Incident incident;
};

constexpr std::size_t heap_offset = 1 << 16;
constexpr std::size_t journal_offset = heap_offset + heap_bytes;
constexpr std::size_t shared_bytes = journal_offset + sizeof(Journal);
static_assert(sizeof(Status) <= heap_offset);

// `shared` is the Status at the start of the shared memory.
inline Journal& journal_after(Status& shared) {
  return *reinterpret_cast<Journal*>(reinterpret_cast<std::byte*>(&shared) + journal_offset);
}

// For a counter with one writer.
inline void advance(std::atomic<std::uint64_t>& counter) {
  counter.store(counter.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
}

}  // namespace coppice::detail
