// Runs a search for the supervisor, round by round, and tells it how that goes.
#pragma once

#include <map>
#include <set>

#include "protocol/messages.hpp"
#include "search/strategy.hpp"
#include "worker/aim.hpp"
#include "worker/incident.hpp"
#include "worker/subject.hpp"

namespace coppice::detail {

class Searcher final : Executor {
 public:
  Searcher(Subject& subject, ToSupervisor& channel, const CoverageSource* source,
           const message::Prepare& request);

  void serve(const message::Adopt& request);
  void serve(const message::Search& request);

  bool was_told_to_quit() const { return quits_; }

 private:
  Verdict execute(Node& input, bool is_new) override;
  bool wants_pause() override;
  std::uint32_t aim_of(std::uint32_t slot) override { return aim_.weight_of(slot); }

  void load(const message::Search& request);
  bool enumerate(Seconds limit);
  bool is_deterministic();
  void tell_finds(const std::vector<EntryPointer>& entries);
  void tell_first_hits();
  void tell_news();
  bool goes_on();
  void take(const Request& request);
  void note_arrivals();
  void count_discard();
  void add_to_journal(const Node& input);
  void take_sample(const Node& input);
  void report_failure();
  CorpusEntry described(const Entry& entry);
  SearchCounts counts();
  void report();

  Journal& journal_ = journal_after(*status);
  Subject& subject_;
  ToSupervisor& channel_;
  Aim aim_;
  Search search_;
  std::unique_ptr<Strategy> strategy_;

  std::uint64_t round_start_ = 0;  // Both in executions.
  std::uint64_t round_end_ = 0;
  bool until_traces_reached_ = false;
  bool quits_ = false;
  bool is_exhaustive_ = false;
  Filling filling_ = Filling::random;

  bool tells_first_hits_;
  std::size_t slots_told_ = 0;

  std::size_t traces_pending_;
  std::vector<message::Report::Progress> traces_;
  std::map<std::uint32_t, std::set<std::uint64_t>> known_failures_;  // Signatures, by their number of frames.
  std::map<std::uint64_t, std::pair<std::string, std::uint64_t>> discards_;  // By signature.
  std::set<std::uint64_t> sent_shapes_;
  std::vector<std::string> samples_;
  std::uint64_t next_sample_ = 0;
};

}  // namespace coppice::detail
