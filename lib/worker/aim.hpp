// Relates the coverage points that a search is aimed at to this process's slots.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "protocol/messages.hpp"

namespace coppice::detail {

class Search;

class Aim {
 public:
  explicit Aim(const std::vector<AimPoint>& points);

  bool empty() const { return points_.empty(); }
  std::uint32_t weight_of(std::uint32_t slot) const;

  // The executions that hit each of `points`.
  std::vector<std::uint64_t> runs(const Search& search) const;

 private:
  struct Point {
    std::size_t place;
    std::uint32_t weight;
  };

  std::vector<Point> points_of(std::uint32_t slot) const;

  std::size_t count_;
  std::map<std::string, std::multimap<std::uint64_t, Point>, std::less<>> points_;  // By module and address.
};

}  // namespace coppice::detail
