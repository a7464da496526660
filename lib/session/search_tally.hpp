// Adds up what the workers of a search have counted.
#pragma once

#include "protocol/status.hpp"
#include "session/search_plan.hpp"

namespace coppice::detail {

// Where in the whole search a worker took up its work.
struct Outset {
  std::uint64_t executions = 0;
  Clock::time_point clock_start;  // When the search would have begun, had its clock never stood still.
};

// `report` is the worker's latest.
void add_worker(SearchResult& result, const Status& status, const message::Report& report,
                const Outset& outset);

// Keeps a bounded number of evenly spaced samples.
class ProgressHistory {
 public:
  void add(const SearchProgress& progress);
  const std::vector<SearchProgress>& samples() const { return samples_; }

 private:
  std::vector<SearchProgress> samples_;
  std::uint64_t offered_ = 0;
  std::uint64_t stride_ = 1;
};

}  // namespace coppice::detail
