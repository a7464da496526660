// A stand-in for the kernel's BTS driver. It single-steps the calling thread with the trap flag, and writes
// each taken branch as the processor and the driver would, quirks included:
//  - the ring is made of chunks, whose ends are skipped and zeroed, all but a stale `to`;
//  - records align to the ring's start on every lap;
//  - kernel addresses leak in;
//  - a full ring disables the event and leaves a note that says so;
//  - a fork inherits the descriptor, but not the mappings.
#pragma once

#include <linux/perf_event.h>
#include <sys/types.h>

#include <csignal>
#include <cstdint>
#include <map>

#include "coverage/bts_kernel.hpp"

namespace coppice::test {

// One event can be open at a time.
class SteppingKernel final : public detail::BtsKernel {
 public:
  std::map<std::string, std::string> files = {{"/sys/bus/event_source/devices/intel_bts/type", "9"}};
  std::size_t chunk_bytes = 16384;
  std::size_t lockable_bytes = SIZE_MAX;
  int open_error = 0;
  int map_error = 0;
  int enable_error = 0;
  bool is_held_elsewhere = false;  // Enabling succeeds, but nothing is recorded.

  int opened_events = 0;
  int open_events = 0;
  int mappings = 0;
  int paddings = 0;
  std::uint64_t laps() const { return head_ / aux_bytes_; }
  std::size_t aux_bytes() const { return aux_bytes_; }

  std::optional<std::string> read_file(const std::string& path) override;
  int open_event(const perf_event_attr& attributes) override;
  void close_event(int event) override;
  void* map(int event, std::size_t offset, std::size_t size) override;
  void unmap(void* mapping, std::size_t size) override;
  int enable(int event) override;
  int disable(int event) override;

 private:
  static void on_step(int signal, siginfo_t* info, void* context);
  void require_own_event() const;
  void write_branch(std::uint64_t from, std::uint64_t to);
  void skip_to_next_chunk();
  void publish(std::uint64_t flags);

  pid_t owner_ = 0;
  perf_event_mmap_page* control_ = nullptr;
  std::uint8_t* aux_ = nullptr;
  std::size_t aux_bytes_ = 0;
  std::uint64_t head_ = 0;
  std::uint64_t last_target_ = 0;
  std::uint64_t last_step_ = 0;
  std::uint64_t steps_ = 0;
  volatile bool is_recording_ = false;
  struct sigaction old_action_ {};
};

}  // namespace coppice::test
