// Supervises the workers of a session's search. They live from one round to the next.
#pragma once

#include "session/earlier_cause.hpp"
#include "session/prober.hpp"
#include "session/search_pool.hpp"
#include "session/search_tally.hpp"

namespace coppice::detail {

class Supervision {
 public:
  Supervision(SessionContext& context, Prober& prober);

  // The bugs that it finds become known to the context.
  SearchResult run(const SearchPlan& plan);

  void end_workers();

  const FirstHitsBySlot& first_hits() const { return first_hits_; }

 private:
  // One of the search's parallel lines of work. A new worker takes it over when one ends.
  struct Job {
    enum class State : std::uint8_t { resting, waiting, working };  // It waits for its worker's set-up.

    State state = State::resting;
    std::optional<std::uint64_t> runs_left;
    std::unique_ptr<WorkerProcess> worker;
    bool is_prepared = false;
    message::Search round;
    std::uint64_t executions_before_round = 0;
    Outset outset;
    message::Report report;
  };

  void load();
  void search(std::optional<Seconds> budget, std::optional<std::uint64_t> runs, std::size_t job_count);
  void supervise(std::optional<Seconds> end);
  void stop();
  bool is_cut_short() const;
  Seconds elapsed() const;
  SearchProgress progress() const;
  SearchResult totals() const;
  void tell_progress();

  void launch(Job& job);
  void assign(Job& job);
  void attend(Job& job);
  void close_round(Job& job);
  void retire(Job& job);
  Seconds timeout() const;

  // Each of these may leave the job without its worker.
  void take(Job& job, message::UsedShape& shape);
  void take(Job& job, message::Found& found);
  void take(Job& job, message::FirstHits& news);
  void take(Job& job, message::Report& report);
  void take(Job& job, message::Paused& paused);
  void take_death(Job& job, const Death& death);
  void take_failure(Job& job, const std::optional<Death>& death);
  bool investigate(Failure seen, std::span<const std::string> suspects);
  void finish(Failure failure);

  SessionContext& context_;
  Prober& prober_;
  std::vector<Job> jobs_;
  SearchPool pool_;
  SearchResult result_;  // Without the counts of the workers that live.
  ProgressHistory history_;
  FirstHitsBySlot first_hits_;
  std::uint64_t workers_prepared_ = 0;
  bool is_fresh_ = false;
  bool memory_built_up_ = false;
  bool has_ended_a_run_ = false;
  Seconds longest_run_{};

  // Of the round under way.
  const SearchPlan* plan_ = nullptr;
  bool until_traces_reached_ = false;
  std::optional<Seconds> enumerates_within_;
  std::optional<Clock::time_point> clock_start_;  // Absent while the clock stands still.
  Clock::time_point last_report_;
  std::optional<Clock::time_point> stopped_at_;
  std::vector<CorpusEntry> kept_;
  std::size_t jobs_paused_ = 0;
  std::optional<Failure> ending_failure_;  // It is shrunk once the workers have ended.
  WorkersPast past_;                       // Of the one that met the latest new failure.
};

}  // namespace coppice::detail
