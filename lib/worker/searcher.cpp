#include "worker/searcher.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "coverage/hits.hpp"
#include "coverage/point_table.hpp"
#include "machine/step_coverage.hpp"
#include "protocol/shapes.hpp"
#include "tree/encoding.hpp"
#include "value/enumeration.hpp"
#include "value/held.hpp"
#include "value/reflection.hpp"
#include "worker/handler_stacks.hpp"
#include "worker/incident.hpp"
#include "worker/opened_libraries.hpp"
#include "worker/serving.hpp"

namespace coppice::detail {
namespace {

constexpr std::uint32_t max_sample_weight = 512;

// Guesses: enough that one slow first input does not end an enumeration.
constexpr std::size_t inputs_to_judge_pace = 3;
constexpr double share_to_judge_pace = 0.05;

void silence_standard_output() {
  const int null = open("/dev/null", O_WRONLY | O_CLOEXEC);
  dup2(null, STDOUT_FILENO);
  close(null);
  static std::array<char, 65536> buffer;
  setvbuf(stdout, buffer.data(), _IOFBF, buffer.size());
}

// The search's Goals take the traces from here, so this comes first.
SearchOptions prepare(const message::Prepare& request, bool has_binary_coverage) {
  silence_standard_output();
  trace_throws(request.expects_failures);
  for (Tallies* tallies : {&signals().keyframes, &signals().labels}) {
    for (Tally& tally : tallies->all()) tally.executions = 0;  // This worker may have replayed inputs.
  }
  const Techniques techniques(request.without);
  signals().guides = techniques.has(Technique::keyframes);
  judges_steps = request.compiler_coverage && techniques.has(Technique::counts);
  for (const Trace& trace : request.traces) {
    TraceFollower& follower = signals().traces.emplace_back();
    for (const std::string& name : trace) follower.frames.push_back(signals().keyframes.index_of(name));
  }
  return {.seed = request.seed,
          .without = request.without,
          .dictionary = request.dictionary,
          .compiler_coverage = request.compiler_coverage,
          .guided = request.compiler_coverage || has_binary_coverage,
          .aimed = !request.aim.empty()};
}

}  // namespace

void message::Prepare::serve(Worker& worker) const {
  worker.searcher = std::make_unique<Searcher>(worker.subject, worker.channel, worker.source, *this);
}

void message::Adopt::serve(Worker& worker) const { worker.searcher->serve(*this); }

void message::Search::serve(Worker& worker) const {
  worker.searcher->serve(*this);
  worker.quits = worker.searcher->was_told_to_quit();
}

Searcher::Searcher(Subject& subject, ToSupervisor& channel, const CoverageSource* source,
                   const message::Prepare& request)
    : subject_(subject),
      channel_(channel),
      aim_(request.aim),
      search_(subject.shape(), *this, prepare(request, source != nullptr)),
      strategy_(make_strategy(request.strategy, search_)),
      tells_first_hits_(request.tells_first_hits),
      traces_pending_(request.traces.size()),
      traces_(request.traces.size()) {
  subject.schedule_leak_checks(LeakChecks::in_batches);
  watch_opened_libraries();
}

void Searcher::serve(const message::Adopt& request) {
  for (const message::UsedShape& shape : request.shapes) {
    learn_shape(shape);
    sent_shapes_.insert(shape.key);
  }
  for (const CorpusEntry& entry : request.entries) search_.adopt(entry);
}

void Searcher::serve(const message::Search& request) {
  round_start_ = status->executions;
  round_end_ = request.runs ? round_start_ + *request.runs : UINT64_MAX;
  until_traces_reached_ = request.until_traces_reached;
  load(request);
  if (request.enumerates_within) is_exhaustive_ = enumerate(*request.enumerates_within) && is_deterministic();
  while (!request.enumerates_within && goes_on()) {
    strategy_->step();
    tell_news();
  }
  if (!quits_ && subject_.check_leaks() == Verdict::failed) report_failure();
  if (quits_) return;
  message::Paused paused;
  for (const EntryPointer& entry : search_.worth_keeping()) paused.kept.push_back(described(*entry));
  report();
  channel_.send(std::move(paused));
}

void Searcher::load(const message::Search& request) {
  for (std::size_t i = 0; i < request.stored.size() && !quits_ && (status->attention & please_stop) == 0;
       ++i) {
    status->loaded = i + 1;
    status->is_loading = true;
    subject_.count_descriptors_next();
    search_.load(request.stored[i], i < request.example_count);
    tell_news();
    status->is_loading = false;
    wants_pause();
  }
}

// Returns whether every input has run.
bool Searcher::enumerate(Seconds limit) {
  const ScratchScope scratch;
  const Override<Filling> no_retries(filling_, Filling::simplest);
  std::optional<std::vector<Node>> trees;
  building.start(filling_);
  subject_.guard(nothing, [&] { trees = all_trees(subject_.arguments()); });
  if (!trees) return false;
  const Clock::time_point start = Clock::now();
  for (std::size_t done = 0; done < trees->size(); ++done) {
    const Seconds spent = Clock::now() - start;
    const bool is_too_slow = done >= inputs_to_judge_pace && spent > limit * share_to_judge_pace &&
                             spent * trees->size() > limit * done;
    if (is_too_slow || !goes_on()) return false;
    const ScratchScope input_scratch;
    search_.run((*trees)[done]);
    tell_news();
  }
  return true;
}

// Threads may interleave in other ways, which a few runs would not show.
bool Searcher::is_deterministic() {
  const Override<Filling> no_retries(filling_, Filling::simplest);
  const bool repeats = !has_started_threads() && !quits_ && search_.repeats_itself();
  tell_news();
  return repeats;
}

Verdict Searcher::execute(Node& input, bool is_new) {
  if (any_held) input = with_fitting_held(input, subject_.arguments());
  if (subject_.shape().dynamic) {
    input = thaw(input, subject_.shape());
    building.start(filling_);
    reset_streams();
  }
  if (is_new) advance(status->executions);
  signals().counts = is_new;
  const Verdict verdict = subject_.execute(input);
  if (!journal_.is_full() && (verdict == Verdict::passed || verdict == Verdict::discarded))
    add_to_journal(input);
  if (traces_pending_ > 0 && verdict != Verdict::discarded) note_arrivals();
  if (verdict == Verdict::passed) [[likely]] {
    if (status->executions.load(std::memory_order_relaxed) > next_sample_) [[unlikely]]
      take_sample(input);
    return verdict;
  }
  if (verdict == Verdict::discarded) {
    if (is_new) count_discard();
    return verdict;
  }
  // A stored input may have passed before, and then it is no known bug.
  const auto is_among = [](const auto& known) {
    return known.second.contains(incident_signature(known.first));
  };
  if (status->is_loading || std::ranges::none_of(known_failures_, is_among)) return Verdict::failed;
  if (is_new) advance(status->known_hits);
  return Verdict::discarded;
}

void Searcher::note_arrivals() {
  for (std::size_t i = 0; i < traces_.size(); ++i) {
    if (traces_[i].reached || signals().traces[i].reached < signals().traces[i].frames.size()) continue;
    traces_[i].executions = status->executions;
    traces_[i].reached = Clock::now().time_since_epoch();
    if (--traces_pending_ == 0 && until_traces_reached_) round_end_ = 0;
    status->attention |= please_report;
  }
}

// The linker may have kept the user's instrumented copy of a template, so the next three put the hits back.
void Searcher::count_discard() {
  const std::size_t input_slots = hits.touched().size();
  advance(status->discarded);
  auto& [reason, count] = discards_[incident_signature()];
  if (count++ == 0) reason = describe_discard(status->incident);
  hits.keep_first(input_slots);
}

void Searcher::add_to_journal(const Node& input) {
  const std::size_t input_slots = hits.touched().size();
  journal_.add(encode_tree(input, subject_.shape()));
  hits.keep_first(input_slots);
}

// The gaps grow, so that a million executions give about a hundred.
void Searcher::take_sample(const Node& input) {
  const std::size_t input_slots = hits.touched().size();
  next_sample_ = status->executions + status->executions / 8;
  if (input.weight <= max_sample_weight) samples_.push_back(encode_tree(input, subject_.shape()));
  hits.keep_first(input_slots);
}

// A report comes at a time of the supervisor's choosing, so it must not disturb the search.
// However late the round starts, it runs one input: a pass must have tested something.
bool Searcher::wants_pause() {
  const std::uint32_t attention = status->attention.load(std::memory_order_relaxed);
  const std::uint64_t executions = status->executions.load(std::memory_order_relaxed);
  if ((attention & please_report) != 0) [[unlikely]] {
    status->attention.fetch_and(~please_report);
    report();
  }
  return ((attention & (please_stop | please_read)) != 0 && executions > round_start_) ||
         executions >= round_end_;
}

bool Searcher::goes_on() {
  if (!wants_pause()) return true;
  const std::uint32_t attention = status->attention.fetch_and(~please_read);
  if ((attention & please_stop) != 0 || status->executions >= round_end_) return false;
  while (const std::optional<Request> request = channel_.try_receive()) take(*request);
  return !quits_;
}

void Searcher::take(const Request& request) {
  if (const auto* adopt = std::get_if<message::Adopt>(&request)) serve(*adopt);
  if (std::holds_alternative<message::Quit>(request)) {
    quits_ = true;
    round_end_ = 0;
  }
}

// A find is told at once, so that the worker's death does not lose it.
void Searcher::tell_finds(const std::vector<EntryPointer>& entries) {
  for (const EntryPointer& entry : entries) {
    if (search_.corpus().holds(*entry) && !std::exchange(entry->is_told, true))
      channel_.send(message::Found{described(*entry), search_.points().slots().size()});
  }
}

void Searcher::tell_first_hits() {
  const std::span<const std::uint32_t> slots = search_.points().slots();
  message::FirstHits news;
  for (const std::uint32_t slot : slots.subspan(std::exchange(slots_told_, slots.size()))) {
    if (const std::optional<PointPlace> place = place_of_slot(slot))
      news.points[slot] = {std::string(place->module), place->addresses.begin};
  }
  if (!news.points.empty()) channel_.send(std::move(news));
}

void Searcher::tell_news() {
  if (tells_first_hits_ && slots_told_ < search_.points().slots().size()) tell_first_hits();
  if (search_.has_finds()) tell_finds(search_.take_finds());
  if (const std::optional<Tree> failure = search_.take_failure()) {
    status->input = **failure;
    report_failure();
  }
}

void Searcher::report_failure() {
  tell_finds(search_.corpus().entries());  // Smaller inputs have replaced some that it has told.
  report();
  channel_.send(message::Failed{});
  while (!quits_) {
    const std::optional<Request> request = channel_.receive();
    if (!request) _exit(0);
    if (const auto* resume = std::get_if<message::Resume>(&*request)) {
      if (resume->is_known) known_failures_[resume->frames].insert(incident_signature(resume->frames));
      return;
    }
    take(*request);
  }
}

CorpusEntry Searcher::described(const Entry& entry) {
  visit_shape_keys(*entry.tree, subject_.shape(), [&](std::uint64_t key) {
    if (find_graph(key) != nullptr && sent_shapes_.insert(key).second) channel_.send(used_shape_of(key));
  });
  return search_.describe(entry);
}

SearchCounts Searcher::counts() {
  SearchCounts counts;
  for (const auto& [signature, discard] : discards_) counts.discards[discard.first] += discard.second;
  counts.aim_runs = aim_.runs(search_);
  for (const Tally& tally : signals().keyframes.all()) counts.keyframes[tally.name] = tally.executions;
  for (const Tally& tally : signals().labels.all())
    counts.labels[tally.name] = {tally.executions, tally.value};
  for (std::size_t i = 0; i < search_.goals().summits().size(); ++i) {
    const Goals::Summit& summit = search_.goals().summits()[i];
    if (summit.entry != nullptr)
      counts.targets[signals().targets.all()[i].name] = std::clamp(summit.score, -1e308, 1e308);
  }
  const auto add = [&](const char* name, const Payoff& payoff) {
    counts.techniques[name] = {payoff.uses, payoff.finds};
  };
  for (std::size_t i = 0; i < technique_spellings.size(); ++i)
    add(technique_spellings[i], search_.payoff(static_cast<Technique>(i)));
  for (std::size_t i = 0; i < mutations().size(); ++i)
    add(mutations()[i].name, search_.mutator().payoffs()[i]);
  counts.rules = rule_tallies();
  counts.omissions = noted_omissions();
  counts.is_exhaustive = is_exhaustive_;
  return counts;
}

void Searcher::report() {
  for (std::size_t i = 0; i < traces_.size(); ++i) {
    const Goals::TraceState& trace = search_.goals().traces()[i];
    const std::vector<Foothold>& best = trace.footholds[trace.furthest];
    traces_[i].frames = trace.furthest;
    traces_[i].closest = best.empty() ? "" : encode_tree(*best[0].entry->tree, subject_.shape());
  }
  const auto coverage = std::ranges::count_if(search_.points().slots(), [](std::uint32_t slot) {
    return compiler_slots.holds(slot) || binary_slots.holds(slot);
  });
  channel_.send(message::Report{static_cast<std::uint64_t>(coverage), search_.corpus().entries().size(),
                                traces_, counts(), std::exchange(samples_, {})});
}

}  // namespace coppice::detail
