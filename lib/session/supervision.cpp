#include "session/supervision.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "session/diagnosis.hpp"
#include "session/explanation.hpp"
#include "session/honesty.hpp"
#include "session/triage.hpp"
#include "session/user_frames.hpp"
#include "tree/encoding.hpp"
#include "tree/nodes.hpp"
#include "tree/random.hpp"

namespace coppice::detail {
namespace {

using namespace std::chrono_literals;

constexpr Seconds report_period = 250ms;
constexpr Seconds least_known_hang_timeout = 50ms;
constexpr Seconds stopping_grace = 500ms;  // After that, the user will not wait for what may be a hang.
constexpr std::uint64_t first_overtime_runs = 8;

// The inputs that may have caused the worker's incident.
std::vector<std::string> suspects_of(const WorkerProcess& worker, const Shape& shape) {
  const ScratchScope scratch;
  const bool is_leak = worker.status().incident.kind == Incident::Kind::leak;
  const Node inputs = is_leak ? worker.copy_suspects() : list_of({worker.copy_input()});
  std::vector<std::string> suspects;
  for (const Node& input : children(inputs)) suspects.push_back(encode_tree(conform(input, shape), shape));
  return suspects;
}

// As far as the first of the user's, which decides its identity.
std::uint32_t telling_frames(SessionContext& context, const WorkerProcess& worker) {
  const Stack& stack = worker.status().incident.stack;
  std::uint32_t frames = 0;
  while (frames < std::min<std::size_t>(stack.depth, stack.addresses.size())) {
    if (!user_frames(context, code_points({&stack.addresses[frames++], 1}, worker.code())).empty()) break;
  }
  return frames;
}

}  // namespace

Supervision::Supervision(SessionContext& context, Prober& prober)
    : context_(context), prober_(prober), jobs_(std::max(1U, context.options.jobs)) {}

SearchResult Supervision::run(const SearchPlan& plan) {
  plan_ = &plan;
  context_.aim = plan.aim;
  if (plan.is_fresh || std::exchange(is_fresh_, false)) {
    end_workers();
    result_.traces.clear();
  }
  if (plan.aims_anew) {
    end_workers();
    pool_.start_again();
  }
  pool_.set_fresh(is_fresh_ = plan.is_fresh);
  pool_.add_stored(plan);
  result_.traces.resize(plan.traces.size());
  until_traces_reached_ = false;
  load();
  if (plan.runs != 0U && !is_cut_short()) {
    const std::size_t failures_before = result_.failures.size();
    until_traces_reached_ = plan.until_traces_reached;
    enumerates_within_ = plan.enumerates ? plan.budget : std::nullopt;
    search(plan.budget, plan.runs, plan.enumerates ? 1 : jobs_.size());
    until_traces_reached_ = false;
    for (std::uint64_t runs = first_overtime_runs;
         !is_cut_short() && result_.failures.size() == failures_before &&
         (!plan.enumerates || totals().is_exhaustive) && needs_more_inputs(totals());
         runs *= 2)
      search(std::nullopt, runs, 1);
  }
  if (ending_failure_) {
    end_workers();
    finish(*std::exchange(ending_failure_, std::nullopt));
  }
  SearchResult result = totals();
  result.history = history_.samples();
  result.history.push_back(result);
  pool_.describe(result);
  return result;
}

// One job does it, and the others take up what it keeps.
void Supervision::load() {
  if (is_fresh_ || !(pool_.has_unrun() || (pool_.has_examples() && !jobs_[0].is_prepared))) return;
  jobs_[0].runs_left = 0;
  launch(jobs_[0]);
  supervise(std::nullopt);
}

void Supervision::search(std::optional<Seconds> budget, std::optional<std::uint64_t> runs,
                         std::size_t job_count) {
  for (std::size_t i = 0; i < job_count; ++i) {
    jobs_[i].runs_left = runs ? std::optional((*runs + job_count - 1 - i) / job_count) : std::nullopt;
    if (jobs_[i].runs_left != 0U) launch(jobs_[i]);
  }
  while (!jobs_[0].worker->ready() && !interrupted()) jobs_[0].worker->wait(report_period);
  clock_start_ = Clock::now() - std::chrono::duration_cast<Clock::duration>(result_.elapsed);
  supervise(budget ? std::optional(result_.elapsed + *budget) : std::nullopt);
  result_.elapsed = elapsed();
  clock_start_.reset();
}

void Supervision::supervise(std::optional<Seconds> end) {
  const auto is_busy = [](const Job& job) { return job.state != Job::State::resting; };
  const auto job_count = static_cast<std::size_t>(std::ranges::count_if(jobs_, is_busy));
  stopped_at_.reset();
  last_report_ = Clock::now();
  while (true) {
    if (interrupted()) stop();
    for (Job& job : jobs_) attend(job);
    std::vector<WorkerProcess*> workers;
    for (const Job& job : jobs_) {
      if (is_busy(job)) workers.push_back(job.worker.get());
    }
    if (workers.empty()) break;
    if (Clock::now() - last_report_ > report_period) tell_progress();
    WorkerProcess::wait_for(workers, end && !stopped_at_ ? *end - elapsed() : report_period);
    if (end && elapsed() >= *end) stop();
  }
  pool_.settle(std::exchange(kept_, {}), std::exchange(jobs_paused_, 0) == job_count);
}

void Supervision::stop() {
  if (!stopped_at_) stopped_at_ = Clock::now();
  for (const Job& job : jobs_) {
    if (job.state == Job::State::working) job.worker->ask(please_stop);
  }
}

void Supervision::end_workers() {
  for (Job& job : jobs_) retire(job);
}

bool Supervision::is_cut_short() const { return interrupted() || ending_failure_ || context_.skip_reason; }

Seconds Supervision::elapsed() const { return clock_start_ ? Clock::now() - *clock_start_ : result_.elapsed; }

SearchProgress Supervision::progress() const {
  SearchProgress now = result_;
  now.elapsed = elapsed();
  for (const Job& job : jobs_) now.executions += job.is_prepared ? job.worker->status().executions.load() : 0;
  return now;
}

SearchResult Supervision::totals() const {
  SearchResult result = result_;
  for (const Job& job : jobs_) {
    if (job.is_prepared) add_worker(result, job.worker->status(), job.report, job.outset);
  }
  return result;
}

void Supervision::tell_progress() {
  last_report_ = Clock::now();
  for (const Job& job : jobs_) {
    if (job.state == Job::State::working) job.worker->ask(please_report);
  }
  if (!clock_start_)
    return context_.observer.loading(jobs_[0].worker->status().loaded, jobs_[0].round.stored.size());
  context_.observer.searching(progress());
}

void Supervision::launch(Job& job) {
  job.state = Job::State::waiting;
  if (job.worker != nullptr) return;
  job.worker = prober_.hand_over();
  if (job.worker == nullptr)
    job.worker = std::make_unique<WorkerProcess>(context_, WorkerProcess::Job::searching);
  if (memory_built_up_) job.worker->watch_memory_closely();
}

void Supervision::assign(Job& job) {
  const SessionOptions& options = context_.options;
  job.state = Job::State::working;
  job.worker->start_round();
  if (!job.is_prepared) pool_.add_examples(context_.seeds);
  job.round = pool_.trees_for(!job.is_prepared, &job == jobs_.data());
  job.round.runs = job.runs_left;
  job.round.until_traces_reached = until_traces_reached_;
  job.round.enumerates_within = std::exchange(enumerates_within_, std::nullopt);
  if (job.round.enumerates_within) job.runs_left = 0;  // Another worker could only start again.
  job.executions_before_round = job.worker->status().executions;
  if (!job.is_prepared) {
    job.outset = {progress().executions,
                  Clock::now() - std::chrono::duration_cast<Clock::duration>(elapsed())};
    job.is_prepared = true;
    job.worker->send(
        message::Prepare{mix(plan_->seed, workers_prepared_++), options.strategy, options.without,
                         plan_->dictionary, plan_->traces, plan_->aim, options.compiler_coverage,
                         options.keep_going || !context_.known.empty(), plan_->notes_first_hits});
    job.worker->send(pool_.entries());
  }
  job.worker->send(job.round);
}

void Supervision::attend(Job& job) {
  if (job.state == Job::State::waiting && stopped_at_) job.state = Job::State::resting;
  if (job.state == Job::State::waiting && job.worker->ready()) assign(job);
  if (job.state != Job::State::working) return;
  const std::optional<Death> death = job.worker->watch(timeout());
  longest_run_ = std::max(longest_run_, job.worker->longest_run());
  for (std::optional<Reply> reply; job.worker != nullptr && (reply = job.worker->receive());) {
    if (std::holds_alternative<message::Failed>(*reply) && !death) take_failure(job, std::nullopt);
    std::visit(
        [&](auto& said) {
          if constexpr (requires { this->take(job, said); }) this->take(job, said);
        },
        *reply);
  }
  if (const message::Adopt news = pool_.take_unshared(); !news.entries.empty() || !news.shapes.empty()) {
    for (const Job& other : jobs_) {
      if (&other == &job || !other.is_prepared) continue;
      other.worker->send(news);
      other.worker->ask(please_read);
    }
  }
  if (death && job.state == Job::State::working) take_death(job, *death);
  if (job.worker == nullptr) {
    const bool has_work = job.runs_left != 0U || (!is_fresh_ && pool_.has_unrun());
    if (has_work && !stopped_at_) launch(job);
  } else if (job.state == Job::State::working && is_cut_short() && stopped_at_ &&
             Clock::now() - *stopped_at_ > stopping_grace) {
    job.worker->kill();
    retire(job);
  }
}

void Supervision::close_round(Job& job) {
  if (std::exchange(job.state, Job::State::resting) != Job::State::working) return;
  const Status& status = job.worker->status();
  if (job.runs_left)
    *job.runs_left -= std::min(*job.runs_left, status.executions - job.executions_before_round);
  const bool must_run_again = status.is_loading && status.incident.kind == Incident::Kind::outgrown;
  pool_.mark_run(job.round, status.loaded - (must_run_again ? 1 : 0));
}

void Supervision::retire(Job& job) {
  close_round(job);
  if (std::exchange(job.is_prepared, false))
    add_worker(result_, job.worker->status(), std::exchange(job.report, {}), job.outset);
  job.worker.reset();
}

// All hangs are one bug. Once it is known, nothing is learnt by waiting much longer than executions take.
// A stored input gets the full time, or a slow one would not have run.
Seconds Supervision::timeout() const {
  const Seconds full = context_.options.input_timeout;
  return context_.known.contains("timeout") && clock_start_
             ? std::clamp(4 * longest_run_, std::min(least_known_hang_timeout, full), full)
             : full;
}

void Supervision::take(Job&, message::UsedShape& shape) { pool_.add(std::move(shape)); }

void Supervision::take(Job&, message::Found& found) {
  if (clock_start_) context_.observer.corpus_grew(found.entry);
  if (result_.discoveries.empty() || found.points > result_.discoveries.back().points)
    result_.discoveries.push_back({elapsed(), found.points});
  pool_.add(std::move(found.entry));
}

void Supervision::take(Job&, message::FirstHits& news) {
  const std::uint64_t executions = progress().executions;
  for (auto& [slot, point] : news.points)
    first_hits_.try_emplace(slot, FirstHit{std::move(point), executions});
}

void Supervision::take(Job& job, message::Report& report) {
  result_.coverage = std::max(result_.coverage, report.coverage);
  result_.corpus_size = report.corpus_size;
  std::ranges::move(report.samples, std::back_inserter(result_.samples));
  job.report = std::move(report);
  if (clock_start_) history_.add(progress());
}

void Supervision::take(Job& job, message::Paused& paused) {
  std::ranges::move(paused.kept, std::back_inserter(kept_));
  ++jobs_paused_;
  close_round(job);
  if (until_traces_reached_) stop();
}

void Supervision::take_death(Job& job, const Death& death) {
  const Status& status = job.worker->status();
  if (job.worker->verdict_of(death) != Verdict::discarded) {
    // While no execution has ever ended, they may all be slow.
    has_ended_a_run_ = has_ended_a_run_ || status.runs > 1;
    if (death.cause == Death::Cause::timeout && !has_ended_a_run_) longest_run_ = death.timeout / 2;
    return take_failure(job, death);
  }
  if (status.is_loading) {
    pool_.mark_failed(job.round.stored.at(status.loaded - 1));
  } else {
    ++result_.discarded;
    ++result_.discards[describe_discard(status.incident)];
  }
  retire(job);
}

void Supervision::take_failure(Job& job, const std::optional<Death>& death) {
  const Status& status = job.worker->status();
  if (status.incident.kind == Incident::Kind::worn_out || status.incident.kind == Incident::Kind::outgrown)
    return retire(job);
  if (death ? job.worker->verdict_of(*death) == Verdict::skipped
            : status.incident.kind == Incident::Kind::skipped) {
    context_.skip_reason = describe_skip(status.incident);
    retire(job);
    return stop();
  }
  Failure seen = diagnose(context_, *job.worker, death);
  if (status.runs == 0) {
    throw Error(
        concat("a worker died before any input was run: ", describe_cause(seen), describe_evidence(seen)));
  }
  if (status.is_loading && status.loaded - 1 < job.round.stored.size())
    pool_.mark_failed(job.round.stored[status.loaded - 1]);
  if (context_.known_checks.contains(seen.headline())) context_.known.insert(seen.identity);
  if (!context_.known.contains(seen.identity) && !ending_failure_) {
    const std::vector<std::string> suspects = suspects_of(*job.worker, *context_.shape);
    seen.found_after_executions = progress().executions;
    seen.found_after = elapsed();
    // The search's clock stands still meanwhile, if the bug turns out to be new.
    const Clock::time_point began = Clock::now();
    past_ = {job.worker->journal().trees(), {}};
    if (job.worker->journal().is_full()) {
      message::Adopt found = pool_.entries();
      for (CorpusEntry& entry : found.entries) past_.corpus.push_back(std::move(entry.tree));
    }
    retire(job);
    if (investigate(std::move(seen), suspects) && clock_start_) *clock_start_ += Clock::now() - began;
    return;
  }
  result_.known_hits += status.is_loading ? 0 : 1;
  if (death || seen.kind == "memory" || status.incident.kind == Incident::Kind::descriptors)
    return retire(job);
  // The worker cannot tell one leak from another.
  job.worker->send(message::Resume{seen.kind != "leak", telling_frames(context_, *job.worker)});
}

// Returns whether it is a new bug.
bool Supervision::investigate(Failure seen, std::span<const std::string> suspects) {
  std::optional<Failure> failure = Triage(context_, prober_).describe(std::move(seen), suspects);
  if (!failure && !std::exchange(memory_built_up_, true)) {
    context_.observer.notice(concat("Memory built up to ", format_size(context_.options.memory_limit),
                                    " (MEMORY_LIMIT) over many executions, with no one input to blame, "
                                    "so the worker was restarted."));
  }
  if (!failure || !context_.known.insert(failure->identity).second) return false;
  context_.observer.failure_found(*failure);
  if (context_.options.keep_going) {
    finish(std::move(*failure));
  } else {
    ending_failure_ = std::move(failure);
    stop();
  }
  return true;
}

void Supervision::finish(Failure failure) {
  failure = Triage(context_, prober_).finish(std::move(failure));
  if (failure.kind == "flaky")
    failure = with_earlier_cause(context_, prober_, failure, past_).value_or(failure);
  failure.explanation = explain(context_, prober_, failure);
  result_.failures.push_back(std::move(failure));
  context_.observer.failure_finished(result_.failures.back());
}

}  // namespace coppice::detail
