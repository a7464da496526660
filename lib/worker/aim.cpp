#include "worker/aim.hpp"

#include "coverage/callbacks.hpp"
#include "coverage/hits.hpp"
#include "coverage/modules.hpp"
#include "search/search.hpp"

namespace coppice::detail {
namespace {

// Against 1 for a point nearby. Thousands of inputs may each hit dozens of those, and must not outweigh the
// few that run the change. The number is a guess.
constexpr std::uint32_t changed_point_weight = 4096;

}  // namespace

Aim::Aim(const Json& points, const CoverageSource* source) : source_(source) {
  if (points.items().empty()) return;
  const std::vector<LoadedModule> modules = loaded_modules();
  std::unordered_map<std::string, const LoadedModule*> by_name;
  for (std::size_t place = 0; place < points.items().size(); ++place) {
    const std::vector<Json>& point = points.items()[place].items();
    const auto [known, is_new] = by_name.try_emplace(point[0].text());
    if (is_new) known->second = module_named(modules, point[0].text());
    if (known->second != nullptr)
      points_.emplace(known->second->load_bias + point[1].as_uint(), Point{place, point[2].as_bool()});
  }
}

std::uintptr_t Aim::address_of(std::uint32_t slot) const {
  if (compiler_slots.holds(slot)) return address_of_compiler_slot(slot);
  return binary_slots.holds(slot) && source_ != nullptr ? source_->address_of(slot) : 0;
}

std::uint32_t Aim::weight_of(std::uint32_t slot) const {
  std::uint32_t weight = 0;
  for (auto [point, end] = points_.equal_range(address_of(slot)); point != end; ++point) {
    weight = std::max(weight, point->second.changed ? changed_point_weight : 1);
  }
  return weight;
}

Json Aim::runs(const Search& search) const {
  Json rows = Json::array();
  const std::span<const std::uint32_t> slots = search.points().slots();
  for (std::uint32_t index = 0; !empty() && index < slots.size(); ++index) {
    for (auto [point, end] = points_.equal_range(address_of(slots[index])); point != end; ++point)
      rows.push(
          Json::array({point->second.place, search.corpus().times_hit(index * levels + reached_level)}));
  }
  return rows;
}

}  // namespace coppice::detail
