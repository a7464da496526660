// Relates the coverage points that a search is aimed at to this process's slots.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "base/json.hpp"
#include "coverage/source.hpp"

namespace coppice::detail {

class Search;

class Aim {
 public:
  // `points` holds [module, address, changed] for each. `source` may be null.
  Aim(const Json& points, const CoverageSource* source);

  bool empty() const { return points_.empty(); }
  std::uint32_t weight_of(std::uint32_t slot) const;

  // [place in `points`, executions that hit it] for each point that the search has reached.
  Json runs(const Search& search) const;

 private:
  struct Point {
    std::size_t place;
    bool changed;
  };

  std::uintptr_t address_of(std::uint32_t slot) const;

  const CoverageSource* source_;
  std::unordered_multimap<std::uintptr_t, Point> points_;
};

}  // namespace coppice::detail
