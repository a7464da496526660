// What a run's search has counted so far, by coverage point. A module goes by its absolute path.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "runner/execute/context.hpp"

namespace coppice::detail {

class PointCounts {
 public:
  explicit PointCounts(const RunContext& context);

  // The most inputs that have hit one of these. Only the points that are aimed at are counted.
  std::uint64_t inputs_at(const std::string& module, std::span<const std::uint64_t> points) const;

  struct Reached {
    std::uint64_t executions = UINT64_MAX;  // When it was first hit.
    const CorpusEntry* witness = nullptr;   // The smallest passing input that is kept for it.
  };

  const Reached* reached(const std::string& module, std::uint64_t point) const;

 private:
  std::map<std::string, std::map<std::uint64_t, std::uint64_t>> inputs_;
  std::map<std::string, std::map<std::uint64_t, Reached>> reached_;  // By FirstHit's address.
};

}  // namespace coppice::detail
