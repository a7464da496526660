#include "session/supervision.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <unordered_set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "session/diagnosis.hpp"
#include "session/honesty.hpp"
#include "session/search_reports.hpp"
#include "session/triage.hpp"
#include "tree/encoding.hpp"
#include "tree/nodes.hpp"
#include "tree/random.hpp"

namespace coppice::detail {
namespace {

using namespace std::chrono_literals;

constexpr Seconds report_period = 250ms;
constexpr Seconds shared_report_period = 40ms;  // Finds travel between jobs in reports.
constexpr std::size_t max_history = 100;
constexpr std::size_t max_find_bytes = 32 << 20;
constexpr Seconds least_known_hang_timeout = 50ms;
constexpr std::uint64_t first_overtime_runs = 8;

// One of the search's parallel lines of work. A new worker takes it over when one dies.
struct Job {
  std::unique_ptr<WorkerProcess> worker;
  std::optional<std::uint64_t> runs_left;
  std::vector<std::string> stored;  // What its worker was given.
  std::uint64_t executions_before = 0;
  Json report;
  bool assigned = false;  // Until then its worker is setting up.
  bool done = false;      // The last report has come, and only a leak check remains.
  bool finished = false;
};

class Supervision {
 public:
  Supervision(SessionContext& context, const SearchPlan& plan)
      : context_(context),
        plan_(plan),
        known_(context.known),
        triage_(context),
        jobs_(std::max(1U, context.options.jobs)) {
    result_.traces.resize(plan.traces.size());
    result_.aim_runs.resize(plan.aim.size());
    result_.corpus_complete = true;
    for (std::size_t i = 0; plan.runs && i < jobs_.size(); ++i)
      jobs_[i].runs_left = (*plan.runs + i) / jobs_.size();
  }

  SearchResult run() && {
    for (Job& job : jobs_) launch(job);
    while (!jobs_[0].worker->ready()) {
      if (interrupted()) return {};
      jobs_[0].worker->wait(report_period);
    }
    start_ = last_report_ = Clock::now();
    supervise(plan_.budget);
    for (std::uint64_t runs = first_overtime_runs; lacks_verdict(); runs *= 2) {
      stopping_ = false;
      jobs_[0].runs_left = runs;
      launch(jobs_[0]);
      supervise(std::nullopt);
    }
    static_cast<SearchProgress&>(result_) = progress();
    result_.history.push_back(result_);
    if (!result_.corpus_complete) keep(finds_);
    if (ending_failure_) finish(std::move(*ending_failure_));
    return std::move(result_);
  }

 private:
  void supervise(std::optional<Seconds> budget) {
    while (true) {
      for (Job& job : jobs_) attend(job);
      const std::vector<WorkerProcess*> workers = live_workers();
      if (workers.empty()) return;
      if (Clock::now() - last_report_ > (jobs_.size() > 1 ? shared_report_period : report_period))
        tell_progress();
      WorkerProcess::wait_for(workers, budget && !stopping_ ? *budget - elapsed() : report_period);
      if (interrupted() || (budget && elapsed() >= *budget)) stop();
    }
  }

  bool lacks_verdict() const {
    return needs_more_inputs(result_) && !ending_failure_ && result_.failures.empty() && !interrupted();
  }

  Seconds elapsed() const { return Clock::now() - start_ - paused_; }

  std::vector<WorkerProcess*> live_workers() const {
    std::vector<WorkerProcess*> workers;
    for (const Job& job : jobs_) {
      if (job.worker != nullptr) workers.push_back(job.worker.get());
    }
    return workers;
  }

  SearchProgress progress() const {
    SearchProgress now = result_;
    now.elapsed = elapsed();
    for (const WorkerProcess* worker : live_workers()) now.executions += worker->status().executions;
    return now;
  }

  void tell_progress() {
    last_report_ = Clock::now();
    for (WorkerProcess* worker : live_workers()) worker->ask(please_report);
    context_.observer.searching(progress());
    if (++samples_ % history_stride_ != 0) return;
    result_.history.push_back(progress());
    if (result_.history.size() < max_history) return;
    std::erase_if(result_.history, [odd = false](const SearchProgress&) mutable { return odd = !odd; });
    history_stride_ *= 2;
  }

  void stop() {
    if (!std::exchange(stopping_, true)) stopped_at_ = Clock::now();
    for (WorkerProcess* worker : live_workers()) worker->ask(please_stop);
  }

  void launch(Job& job) {
    job.worker = std::make_unique<WorkerProcess>(context_, WorkerProcess::Job::searching);
    job.assigned = job.done = job.finished = false;
    if (memory_built_up_) job.worker->watch_memory_closely();
  }

  void assign(Job& job) {
    job.assigned = true;
    Assignment assignment{mix(plan_.seed, assignments_++),
                          job.runs_left,
                          {},
                          0,
                          context_.options.keep_going || !known_.empty()};
    const auto add = [&](const std::string& tree) {
      if (!fatal_trees_.contains(tree)) assignment.stored.push_back(tree);
    };
    std::ranges::for_each(plan_.examples, add);
    assignment.example_count = assignment.stored.size();
    std::ranges::for_each(plan_.corpus, add);
    for (const CorpusInput& find : finds_) add(find.tree);
    job.worker->send(search_request(plan_, context_.options, assignment), assignment.stored);
    job.stored = std::move(assignment.stored);
    job.executions_before = result_.executions;
  }

  void attend(Job& job) {
    if (job.worker == nullptr) return;
    if (!job.assigned) {
      if (stopping_) return job.worker.reset();
      if (job.worker->ready()) assign(job);
      return;
    }
    const std::optional<Death> death = job.worker->watch(timeout());
    longest_run_ = std::max(longest_run_, job.worker->longest_run());
    while (const std::optional<Json> json = job.worker->receive()) {
      const std::string& type = json->at("type").text();
      if (type == "report") take_report(job, *json);
      if (type == "finished") job.finished = true;
      if (type == "failed" && !death && !take_failure(job, std::nullopt)) return replace(job);
    }
    if (death && !job.finished) {
      take_death(job, *death);
      return replace(job);
    }
    // The user will not wait for an execution that may be a hang.
    const bool abandoned =
        (interrupted() || ending_failure_) && stopping_ && Clock::now() - stopped_at_ > 500ms;
    if (job.finished || abandoned) retire(job);
  }

  // All hangs are one bug. Once it is known, nothing is learnt by waiting much longer than executions take.
  Seconds timeout() const {
    const Seconds full = context_.options.input_timeout;
    return known_.contains("timeout")
               ? std::clamp(4 * longest_run_, std::min(least_known_hang_timeout, full), full)
               : full;
  }

  void take_report(Job& job, const Json& report) {
    job.report = report;
    job.done = report.at("last").as_bool();
    result_.coverage = std::max(result_.coverage, report.at("coverage").as_uint());
    result_.corpus_size = report.at("corpus_size").as_uint();
    const std::size_t loaded = report.at("loaded").as_uint();
    result_.corpus_loaded =
        std::max(result_.corpus_loaded,
                 std::min(loaded - std::min(loaded, plan_.examples.size()), plan_.corpus.size()));
    std::vector<CorpusInput> entries = entries_in(report);
    if (job.done) {
      if (plan_.until_traces_reached) stop();
      return keep(entries);
    }
    if (entries.empty()) return;
    context_.observer.corpus_grew(entries);
    std::vector<std::string> trees;
    for (CorpusInput& entry : entries) {
      trees.push_back(entry.tree);
      if ((find_bytes_ += entry.tree.size() + std::span(entry.features).size_bytes()) < max_find_bytes)
        finds_.push_back(std::move(entry));
    }
    for (const Job& other : jobs_) {
      if (&other == &job || other.worker == nullptr || !other.assigned) continue;
      other.worker->send(message("share", {{"trees", pack_all(trees)}}));
      other.worker->ask(please_read);
    }
  }

  void keep(const std::vector<CorpusInput>& entries) {
    for (const CorpusInput& entry : entries) {
      if (kept_trees_.insert(entry.tree).second) result_.corpus.push_back(entry);
    }
  }

  void take_death(Job& job, const Death& death) {
    const Status& status = job.worker->status();
    if (job.worker->died_of_discard(death)) {
      if (status.loading != 0) return;
      ++result_.discarded;
      ++result_.discards[describe_discard(status.incident)];
      return;
    }
    // While no execution has ever ended, they may all be slow.
    has_ended_a_run_ = has_ended_a_run_ || status.runs > 1;
    if (death.cause == Death::Cause::timeout && !has_ended_a_run_) longest_run_ = death.timeout / 2;
    take_failure(job, death);
  }

  // Returns whether the worker goes on.
  bool take_failure(Job& job, const std::optional<Death>& death) {
    Failure seen = diagnose(context_, *job.worker, death);
    if (job.worker->status().runs == 0) {
      throw Error(
          concat("a worker died before any input was run: ", describe_cause(seen), describe_evidence(seen)));
    }
    if (!known_.contains(seen.identity)) {
      if (!ending_failure_) investigate(seen, *job.worker);
    } else if (job.worker->status().loading == 0) {
      ++result_.known_hits;
    }
    if (death || seen.kind == "memory") return false;
    // The worker cannot tell one leak from another.
    const bool can_skip = seen.kind != "leak" && known_.contains(seen.identity);
    job.worker->send(message("resume", {{"stop", stopping_}, {"known", can_skip}}));
    return true;
  }

  std::vector<std::string> suspects_of(const Failure& seen, const WorkerProcess& worker) const {
    const ScratchScope scratch;
    const auto encoded = [&](const Node& input) {
      return encode_tree(conform(input, *context_.shape), *context_.shape);
    };
    if (seen.kind != "leak") return {encoded(worker.copy_input())};
    std::vector<std::string> suspects;
    const Node inputs = worker.copy_suspects();
    for (const Node& input : children(inputs)) suspects.push_back(encoded(input));
    return suspects;
  }

  // The search's clock stands still meanwhile, if the bug turns out to be new.
  void investigate(Failure seen, const WorkerProcess& worker) {
    // A leak that takes several executions comes back in every batch.
    std::uint64_t& unexplained = unexplained_[seen.identity];
    if (seen.kind == "leak" && unexplained > 0 && !std::has_single_bit(++unexplained)) return;
    const Clock::time_point began = Clock::now();
    seen.found_after_executions = progress().executions;
    seen.found_after = elapsed();
    std::optional<Failure> failure = triage_.describe(seen, suspects_of(seen, worker));
    if (!failure) {
      memory_built_up_ = memory_built_up_ || seen.kind == "memory";
      if (unexplained == 0) tell_unexplained(seen);
      unexplained = std::max<std::uint64_t>(unexplained, 1);
      return;
    }
    if (!known_.insert(failure->identity).second) return;
    context_.observer.failure_found(*failure);
    if (context_.options.keep_going) {
      finish(std::move(*failure));
    } else {
      ending_failure_ = std::move(failure);
      stop();
    }
    paused_ += Clock::now() - began;
  }

  void tell_unexplained(const Failure& seen) {
    context_.observer.notice(
        seen.kind == "leak" ? concat("Memory leaked over several executions, with no one input to blame: ",
                                     describe_cause(seen))
                            : concat("Memory built up to ", format_size(context_.options.memory_limit),
                                     " (MEMORY_LIMIT) over many executions, with no one input to blame, so "
                                     "the worker was restarted."));
  }

  void finish(Failure failure) {
    result_.failures.push_back(triage_.finish(std::move(failure)));
    context_.observer.failure_finished(result_.failures.back());
  }

  void retire(Job& job) {
    const std::uint64_t executions = job.worker->status().executions;
    result_.executions += executions;
    result_.discarded += job.worker->status().discarded;
    result_.known_hits += job.worker->status().known_hits;
    if (job.runs_left) *job.runs_left -= std::min(*job.runs_left, executions);
    if (!job.report.is_null())
      add_report(result_, std::exchange(job.report, Json()), job.executions_before, start_);
    result_.corpus_complete = result_.corpus_complete && job.done;
    job.worker.reset();
  }

  void replace(Job& job) {
    const std::uint64_t loading = job.worker->status().loading;
    if (loading > 0 && loading <= job.stored.size()) fatal_trees_.insert(job.stored[loading - 1]);
    retire(job);
    if (!stopping_ && !job.done && job.runs_left != 0U) launch(job);
  }

  SessionContext& context_;
  const SearchPlan& plan_;
  std::set<std::string>& known_;
  Triage triage_;
  std::vector<Job> jobs_;
  SearchResult result_;
  std::optional<Failure> ending_failure_;  // It is shrunk once the workers have stopped.

  std::vector<CorpusInput> finds_;  // For a worker that takes over.
  std::size_t find_bytes_ = 0;
  std::unordered_set<std::string> kept_trees_;
  std::unordered_set<std::string> fatal_trees_;

  Clock::time_point start_;
  Clock::time_point last_report_;
  Clock::time_point stopped_at_;
  Seconds paused_{};
  bool stopping_ = false;
  bool memory_built_up_ = false;
  bool has_ended_a_run_ = false;
  Seconds longest_run_{};
  std::map<std::string, std::uint64_t> unexplained_;  // How often each bug came with no input to blame.
  std::uint64_t assignments_ = 0;
  std::uint64_t samples_ = 0;
  std::uint64_t history_stride_ = 1;
};

}  // namespace

SearchResult supervise_search(SessionContext& context, const SearchPlan& plan) {
  return Supervision(context, plan).run();
}

}  // namespace coppice::detail
