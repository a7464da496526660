// Coverage of unmodified code by one-shot breakpoints: each block traps once, and then runs at full speed.
//
// So an execution reports only the blocks that no earlier one reached, and neither edges nor counts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "coverage/source.hpp"
#include "coverage/watched_module.hpp"

namespace coppice::detail {

// Why breakpoints cannot work in this process, with the remedy; nothing when they can.
std::optional<std::string> breakpoints_unavailable();

// One at a time in a process. Make it before the code under test starts threads.
class Breakpoints final : public CoverageSource {
 public:
  // Plants the blocks of those modules that are loaded. Throws Error when breakpoints are unavailable.
  explicit Breakpoints(std::span<const WatchedModule> modules);
  Breakpoints(const Breakpoints&) = delete;
  Breakpoints& operator=(const Breakpoints&) = delete;
  ~Breakpoints() override;

  void begin() override;
  void end() override;

  // Blocks take `binary_slots` in the order given, so a slot means the same in every worker.
  std::uintptr_t address_of(std::uint32_t slot) const override;

  // Plants every block, as at the start. Call it between executions.
  void replant();
};

}  // namespace coppice::detail
