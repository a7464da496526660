// One seeded search and shrink of a false property, in real workers. The test and the benchmark share it.
#pragma once

#include <cstdint>
#include <optional>

#include "session/session.hpp"

namespace coppice::test {

inline std::optional<detail::Failure> find_failure(const detail::TestBinary& binary,
                                                   const std::string& property, std::uint64_t seed) {
  detail::Observer silent;
  detail::Symbols addresses_only;
  detail::Session session(binary, binary.property(property), {}, silent, addresses_only);
  detail::SearchPlan plan;
  plan.seed = seed;
  plan.runs = 1'000'000;
  const detail::SearchResult result = session.search(plan);
  if (result.failures.empty()) return std::nullopt;
  return result.failures.front();
}

}  // namespace coppice::test
