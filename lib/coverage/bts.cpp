// Turns the branches of one execution into edges that are the same under any address-space layout.
#include "coverage/bts.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "coverage/point_table.hpp"

namespace coppice::detail {

namespace {

// Padding is zeroed, though its last `to` may be stale. Interrupts leak in despite exclude_kernel, and
// strike anywhere, so their user-space end must go too.
bool is_user_branch(const BtsRecord& branch) {
  return static_cast<std::int64_t>(branch.from) > 0 && static_cast<std::int64_t>(branch.to) > 0;
}

void record_edge(std::uint64_t from, std::uint64_t to) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  const std::uint64_t mixed = (from * golden_ratio) ^ to;
  hits.record(branch_slots.slot(((mixed ^ (mixed >> 32)) * golden_ratio) >> 40));
}

}  // namespace

std::optional<std::string> bts_unavailable(BtsKernel& kernel) {
  try {
    BtsEvent event(kernel, Bts::default_ring_bytes / 16);
    event.enable();  // Returning from it is already a branch.
    event.disable();
    if (!event.take_records().empty()) return std::nullopt;
    return "the intel_bts PMU opens but records nothing, so another tracer may hold it. "
           "Stop that tracer, or use breakpoints.";
  } catch (const Error& error) {
    return error.what();
  }
}

Bts::Bts(std::span<const WatchedModule> modules, BtsKernel& kernel, std::size_t ring_bytes)
    : kernel_(kernel), ring_bytes_(ring_bytes) {
  start_points();
  open();
  const std::vector<LoadedModule> loaded_now = loaded_modules();
  std::uint64_t first_place = 0;
  for (const WatchedModule& watched : modules) {
    first_place += std::uint64_t{1} << 40;  // More than any module's size.
    const LoadedModule* loaded = module_named(loaded_now, watched.path);
    if (loaded == nullptr) continue;
    const std::uint64_t bias = loaded->load_bias;
    for (const AddressRange& range : watched.code) {
      code_.push_back({{bias + range.begin, bias + range.end}, bias - first_place});
    }
  }
  std::sort(code_.begin(), code_.end(),
            [](const WatchedCode& a, const WatchedCode& b) { return a.range.begin < b.range.begin; });
}

void Bts::open() {
  try {
    event_.emplace(kernel_, ring_bytes_);
  } catch (const Error& error) {
    throw Error(std::string("BTS is unavailable: ") + error.what());
  }
}

void Bts::begin() {
  if (!event_ || event_->is_inherited()) open();
  event_->enable();
}

void Bts::end() {
  if (event_->is_inherited()) return;  // The body forked, and this is its child.
  event_->disable();
  std::uint64_t run_start = 0;
  for (auto records = event_->take_records(); !records.empty(); records = event_->take_records()) {
    for (const BtsRecord& branch : records) {
      if (!is_user_branch(branch)) continue;
      const std::uint64_t from = place_of(branch.from);
      const std::uint64_t to = place_of(branch.to);
      if (from != 0 || to != 0) record_edge(from, to);
      // A branch that is not taken leaves no record, and shows only as a longer run between two that are.
      if (run_start != 0 && from != 0) record_edge(~run_start, from);
      run_start = to;
    }
  }
}

// Names an address by its module and its offset there. All code that is not watched is place zero.
std::uint64_t Bts::place_of(std::uint64_t address) const {
  const WatchedCode* code = find_holding(code_, address);
  return code != nullptr ? address - code->origin : 0;
}

}  // namespace coppice::detail
