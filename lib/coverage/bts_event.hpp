// One perf event on the intel_bts PMU, and its two rings. The AUX ring holds the branches, and the data ring
// holds the kernel's notes on them. Heads and tails only grow, and are taken modulo their ring's size.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <span>

#include "coverage/bts_kernel.hpp"

struct perf_event_mmap_page;

namespace coppice::detail {

// A taken branch, as the processor writes it.
struct BtsRecord {
  std::uint64_t from;
  std::uint64_t to;
  std::uint64_t flags;
};

class BtsEvent {
 public:
  // `ring_bytes` is a power of two, and is lowered to what the locked-memory limit allows.
  // Throws Error with the cause and the remedy, as do enable and disable.
  BtsEvent(BtsKernel& kernel, std::size_t ring_bytes);
  BtsEvent(const BtsEvent&) = delete;
  BtsEvent& operator=(const BtsEvent&) = delete;
  ~BtsEvent();

  // After a fork, the descriptor still controls the parent's event, and the rings are not mapped.
  bool is_inherited() const;

  void enable();   // Also re-arms an event that the kernel disabled when its ring filled.
  void disable();  // Publishes the heads.

  // Takes the next run of unread records, padding included; empty when there are no more.
  // It stays valid while the event is disabled.
  std::span<const BtsRecord> take_records();

 private:
  void map_rings(std::size_t ring_bytes);
  void release();

  BtsKernel& kernel_;
  pid_t owner_;
  int descriptor_ = -1;
  perf_event_mmap_page* control_ = nullptr;  // The data ring follows it.
  void* aux_ = nullptr;
  std::size_t aux_bytes_ = 0;
};

}  // namespace coppice::detail
