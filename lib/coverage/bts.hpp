// Coverage of unmodified code by Intel's Branch Trace Store, which records every taken branch of one thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "coverage/bts_event.hpp"
#include "coverage/source.hpp"
#include "coverage/watched_module.hpp"

namespace coppice::detail {

// Why BTS cannot work in this process, with the remedy; nothing when a trial recording succeeds.
std::optional<std::string> bts_unavailable(BtsKernel& kernel = linux_bts_kernel());

// Make it on the thread that runs the body. It records hashed edges in `branch_slots`.
class Bts final : public CoverageSource {
 public:
  static constexpr std::size_t default_ring_bytes = 4 << 20;  // Half of the usual locked-memory limit.

  // Observes the code of those modules that are loaded. Throws Error when BTS is unavailable.
  explicit Bts(std::span<const WatchedModule> modules, BtsKernel& kernel = linux_bts_kernel(),
               std::size_t ring_bytes = default_ring_bytes);

  void begin() override;
  void end() override;

 private:
  struct WatchedCode {
    AddressRange range;    // At run time.
    std::uint64_t origin;  // Subtracted from an address to give its place.
  };

  void open();
  std::uint64_t place_of(std::uint64_t address) const;

  BtsKernel& kernel_;
  std::size_t ring_bytes_;
  std::vector<WatchedCode> code_;  // By address.
  std::optional<BtsEvent> event_;
};

}  // namespace coppice::detail
