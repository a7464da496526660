#include "worker/aim.hpp"

#include "coverage/point_table.hpp"
#include "search/search.hpp"

namespace coppice::detail {
namespace {

// Thousands of inputs may each hit dozens of far points, and must not outweigh the few that run a target or
// reach the branch before it. The numbers are guesses.
constexpr std::uint32_t weights_by_distance[AimPoint::far + 1] = {4096, 512, 128, 32, 8, 4, 1};

}  // namespace

Aim::Aim(const std::vector<AimPoint>& points) : count_(points.size()) {
  std::map<std::string, std::string> resolved;
  for (std::size_t place = 0; place < points.size(); ++place) {
    const auto& [point, distance] = points[place];
    const auto [module, is_new] = resolved.try_emplace(point.module);
    if (is_new) module->second = resolved_module_path(point.module);
    points_[module->second].emplace(point.address,
                                    Point{place, weights_by_distance[std::min(distance, AimPoint::far)]});
  }
}

std::vector<Aim::Point> Aim::points_of(std::uint32_t slot) const {
  const std::optional<PointPlace> place = place_of_slot(slot);
  const auto module = place ? points_.find(place->module) : points_.end();
  if (!place || module == points_.end()) return {};
  std::vector<Point> found;
  const auto end = module->second.lower_bound(place->addresses.end);
  for (auto point = module->second.lower_bound(place->addresses.begin); point != end; ++point)
    found.push_back(point->second);
  return found;
}

std::uint32_t Aim::weight_of(std::uint32_t slot) const {
  std::uint32_t weight = 0;
  for (const Point& point : points_of(slot)) weight = std::max(weight, point.weight);
  return weight;
}

std::vector<std::uint64_t> Aim::runs(const Search& search) const {
  std::vector<std::uint64_t> runs(count_);
  const std::span<const std::uint32_t> slots = search.points().slots();
  for (std::uint32_t index = 0; !empty() && index < slots.size(); ++index) {
    for (const Point& point : points_of(slots[index]))
      runs[point.place] += search.corpus().times_hit(index * levels + reached_level);
  }
  return runs;
}

}  // namespace coppice::detail
