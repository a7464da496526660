// Runs a search for the supervisor, and tells it how that goes.
#pragma once

#include <map>
#include <set>

#include "base/units.hpp"
#include "protocol/channel.hpp"
#include "search/strategy.hpp"
#include "worker/aim.hpp"
#include "worker/subject.hpp"

namespace coppice::detail {

class Searcher final : Executor {
 public:
  Searcher(Subject& subject, Channel& channel, const CoverageSource* source, const Json& request);

  void run();

 private:
  struct Arrival {
    std::uint64_t executions;
    Clock::time_point time;
  };

  Verdict execute(Node& input, bool is_new) override;
  bool wants_pause() override;
  std::uint32_t aim_of(std::uint32_t slot) override { return aim_.weight_of(slot); }

  void load_stored_inputs();
  bool attend();  // False when the search is over.
  void note_arrivals();
  void count_discard();
  void report_failure(const Tree& input);
  void report(bool last);
  Json entries_json(const std::vector<EntryPointer>& entries) const;
  Json traces_json();

  Subject& subject_;
  Channel& channel_;
  const Json& request_;
  Aim aim_;
  Search search_;
  std::unique_ptr<Strategy> strategy_;
  std::uint64_t run_limit_;
  bool until_traces_reached_;
  bool reports_each_find_;
  std::size_t loaded_ = 0;
  std::size_t traces_pending_;
  std::vector<std::optional<Arrival>> arrivals_;
  std::set<std::uint64_t> known_failures_;
  std::map<std::uint64_t, std::pair<std::string, std::uint64_t>> discards_;  // By signature.
};

}  // namespace coppice::detail
