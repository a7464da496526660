// Coverage of unmodified code by one-shot breakpoints: each block traps once, and then runs at full speed.
//
// So an execution reports only the blocks that no earlier one reached, and neither edges nor counts. One
// that asks for operands also traps once at each comparison in the blocks that have run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "coverage/point_table.hpp"
#include "coverage/source.hpp"
#include "coverage/watched_module.hpp"

namespace coppice::detail {

// Why breakpoints cannot work in this process, with the remedy; nothing when they can.
std::optional<std::string> breakpoints_unavailable();

std::optional<PointPlace> place_of_breakpoint(std::uint32_t slot);

struct TrapModule;

// A module is watched by one at a time.
class Breakpoints final : public CoverageSource {
 public:
  // Plants the blocks of those modules that are loaded. They take breakpoint_slots in the order given, from
  // the one with this number. Throws Error when breakpoints are unavailable.
  explicit Breakpoints(std::span<const WatchedModule> modules, std::uint32_t first_slot = 0);
  Breakpoints(const Breakpoints&) = delete;
  Breakpoints& operator=(const Breakpoints&) = delete;
  ~Breakpoints() override;

  void begin() override;
  void end() override;

  // After a library was opened or closed: plants the blocks that are still to be recorded, where they now
  // lie.
  void follow_loader(std::span<const LoadedModule> loaded);

  // Plants every block, as at the start. Call it between executions.
  void replant();

 private:
  std::vector<TrapModule*> modules_;
};

}  // namespace coppice::detail
