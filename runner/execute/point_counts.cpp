#include "runner/execute/point_counts.hpp"

#include <algorithm>

#include "coverage/point_table.hpp"
#include "search/observation.hpp"

namespace coppice::detail {

PointCounts::PointCounts(const RunContext& context) {
  const PropertyRun& run = context.run;
  for (std::size_t place = 0; place < std::min(run.aim.size(), run.search.aim_runs.size()); ++place) {
    const CodePoint& point = run.aim[place].point;
    if (run.search.aim_runs[place] > 0) inputs_[point.module][point.address] = run.search.aim_runs[place];
  }
  std::map<std::uint32_t, Reached*> by_slot;
  for (const auto& [slot, hit] : context.session.first_hits()) {
    Reached& reached = reached_[hit.point.module][hit.point.address];
    reached.executions = std::min(reached.executions, hit.executions);
    by_slot.emplace_hint(by_slot.end(), slot, &reached);
  }
  for (const CorpusEntry& entry : run.search.corpus) {
    for (const std::uint32_t feature : entry.features) {
      const auto slot = tier_of(feature) == Tier::reached ? by_slot.find(feature / levels) : by_slot.end();
      if (slot == by_slot.end() || !entry.passed) continue;
      const CorpusEntry*& witness = slot->second->witness;
      if (witness == nullptr || entry.tree.size() < witness->tree.size()) witness = &entry;
    }
  }
}

std::uint64_t PointCounts::inputs_at(const std::string& module, std::span<const std::uint64_t> points) const {
  const auto counts = inputs_.find(module);
  if (counts == inputs_.end()) return 0;
  std::uint64_t most = 0;
  for (const std::uint64_t point : points) {
    if (const auto count = counts->second.find(point); count != counts->second.end())
      most = std::max(most, count->second);
  }
  return most;
}

const PointCounts::Reached* PointCounts::reached(const std::string& module, std::uint64_t point) const {
  const auto sites = reached_.find(module);
  if (sites == reached_.end()) return nullptr;
  const auto site = sites->second.upper_bound(point - ModuleSlots::site_bytes);
  return site != sites->second.end() && site->first <= point ? &site->second : nullptr;
}

}  // namespace coppice::detail
