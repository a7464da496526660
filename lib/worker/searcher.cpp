#include "worker/searcher.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "base/text.hpp"
#include "coverage/hits.hpp"
#include "machine/step_coverage.hpp"
#include "tree/encoding.hpp"
#include "worker/incident.hpp"

namespace coppice::detail {
namespace {

// The search's Goals take the traces from here, so this comes first.
SearchOptions prepare(const Json& request, bool has_source, bool aimed) {
  SearchOptions options{request.at("seed").as_uint(), request.at("without").texts(),
                        unpack_all(request.at("dictionary")), request.at("compiler_coverage").as_bool()};
  options.guided = options.compiler_coverage || has_source;
  options.aimed = aimed;
  options.expects_failures = request.at("expects_failures").as_bool();
  signals().guides = Techniques(options.without).has(Technique::keyframes);
  judges_steps = options.compiler_coverage && Techniques(options.without).has(Technique::counts);
  for (const Json& trace : request.at("traces").items()) {
    TraceFollower& follower = signals().traces.emplace_back();
    for (const Json& name : trace.items())
      follower.frames.push_back(signals().keyframes.index_of(name.text()));
  }
  return options;
}

void silence_standard_output() {
  const int null = open("/dev/null", O_WRONLY | O_CLOEXEC);
  dup2(null, STDOUT_FILENO);
  close(null);
  static std::array<char, 65536> buffer;
  setvbuf(stdout, buffer.data(), _IOFBF, buffer.size());
}

Json tallies_json(Tallies& tallies) {
  Json json = Json::array();
  for (const Tally& tally : tallies.all())
    json.push(Json::array({tally.name, tally.executions, tally.value}));
  return json;
}

Json payoff_json(const char* name, const Payoff& payoff) {
  return Json::array({name, payoff.uses, payoff.finds});
}

}  // namespace

Searcher::Searcher(Subject& subject, Channel& channel, const CoverageSource* source, const Json& request)
    : subject_(subject),
      channel_(channel),
      request_(request),
      aim_(request.at("aim"), source),
      search_(subject.shape(), *this, prepare(request, source != nullptr, !aim_.empty())),
      strategy_(make_strategy(request.at("strategy").text(), search_)),
      run_limit_(request.at("runs").is_null() ? UINT64_MAX : request.at("runs").as_uint()),
      until_traces_reached_(request.at("until_traces_reached").as_bool()),
      reports_each_find_(request.at("expects_failures").as_bool()),
      traces_pending_(signals().traces.size()),
      arrivals_(signals().traces.size()) {}

void Searcher::run() {
  silence_standard_output();
  trace_throws(reports_each_find_);
  load_stored_inputs();
  while (attend()) strategy_->step();
  report(true);
}

// With a budget, new inputs get at least half of it.
void Searcher::load_stored_inputs() {
  std::vector<std::string> stored;
  for (const Json& size : request_.at("stored_sizes").items())
    stored.push_back(channel_.receive_attachment(size.as_uint()));
  const Json& budget = request_.at("budget");
  const Clock::time_point start = Clock::now();
  const std::size_t example_count = request_.at("example_count").as_uint();
  for (const std::string& encoded : stored) {
    if (!attend() || (!budget.is_null() && Clock::now() - start > Seconds(budget.as_double() / 2))) break;
    status->loading = loaded_ + 1;
    search_.load(encoded, loaded_++ < example_count);
  }
  attend();
  status->loading = 0;
}

Verdict Searcher::execute(Node& input, bool is_new) {
  if (subject_.shape().dynamic) {
    input = thaw(input, subject_.shape());
    building.start(Filling::random);
    reset_streams();
  }
  if (is_new) advance(status->executions);
  signals().counts = is_new;
  const Verdict verdict = subject_.execute(input);
  if (traces_pending_ > 0 && verdict != Verdict::discarded) note_arrivals();
  if (verdict == Verdict::passed) [[likely]]
    return verdict;
  if (verdict == Verdict::failed && !known_failures_.contains(incident_signature())) return verdict;
  if (verdict == Verdict::discarded && is_new) count_discard();
  if (verdict == Verdict::failed && is_new) advance(status->known_hits);
  return Verdict::discarded;
}

void Searcher::note_arrivals() {
  for (std::size_t i = 0; i < arrivals_.size(); ++i) {
    if (arrivals_[i] || signals().traces[i].reached < signals().traces[i].frames.size()) continue;
    arrivals_[i] = {status->executions, Clock::now()};
    if (--traces_pending_ == 0 && until_traces_reached_) run_limit_ = 0;
    status->attention |= please_report;
  }
}

void Searcher::count_discard() {
  const std::size_t input_slots = hits.touched().size();
  advance(status->discarded);
  auto& [reason, count] = discards_[incident_signature()];
  if (count++ == 0) reason = describe_discard(status->incident);
  hits.keep_first(input_slots);  // The linker may have kept the user's instrumented copy of a template.
}

// A report comes at a time of the supervisor's choosing, so it must not disturb the search.
bool Searcher::wants_pause() {
  const std::uint32_t attention = status->attention.load(std::memory_order_relaxed);
  const std::uint64_t executions = status->executions.load(std::memory_order_relaxed);
  if ((attention & please_report) != 0) [[unlikely]] {
    status->attention.fetch_and(~please_report);
    report(false);
  }
  return ((attention & (please_stop | please_read)) != 0 && executions > 0) || executions >= run_limit_;
}

// However late the worker starts, it runs one input: a pass must have tested something.
bool Searcher::attend() {
  if (const std::optional<Tree> failure = search_.take_failure()) report_failure(*failure);
  if (reports_each_find_ && search_.has_finds()) report(false);
  if (!wants_pause()) return true;
  const std::uint32_t attention = status->attention.fetch_and(~please_read);
  if ((attention & please_stop) != 0 || status->executions >= run_limit_) {
    run_limit_ = 0;
    return false;
  }
  while (const std::optional<Json> shared = channel_.try_receive()) {
    for (const std::string& encoded : unpack_all(shared->at("trees"))) {
      search_.load(encoded, false);
      if (const std::optional<Tree> failure = search_.take_failure()) report_failure(*failure);
    }
  }
  return true;
}

// The supervisor reads the input and the incident, and then resumes the search, stops it, or kills the
// worker.
void Searcher::report_failure(const Tree& input) {
  status->input = *input;
  known_failures_.insert(incident_signature());
  report(false);
  channel_.send(message("failed"));
  std::optional<Json> reply;
  while ((reply = channel_.receive()) && reply->at("type").text() != "resume") continue;
  if (!reply) _exit(0);
  if (reply->at("stop").as_bool()) run_limit_ = 0;
  if (!reply->at("known").as_bool()) known_failures_.erase(incident_signature());
}

Json Searcher::entries_json(const std::vector<EntryPointer>& entries) const {
  Json json = Json::array();
  for (const EntryPointer& entry : entries) {
    std::string features;
    for (const std::uint32_t feature : entry->features) {
      if (!search_.corpus().owns(*entry, feature)) continue;
      const std::uint32_t portable = search_.points().portable(feature);
      features.append(reinterpret_cast<const char*>(&portable), sizeof portable);
    }
    const std::string& stored = entry->stored_bytes;
    json.push(Json::array(
        {pack(stored.empty() ? encode_tree(*entry->tree, subject_.shape()) : stored), pack(features)}));
  }
  return json;
}

Json Searcher::traces_json() {
  Json json = Json::array();
  for (std::size_t i = 0; i < arrivals_.size(); ++i) {
    const Goals::TraceState& trace = search_.goals().traces()[i];
    const std::vector<Foothold>& best = trace.footholds[trace.furthest];
    json.push(Json::object(
        {{"frames", trace.furthest},
         {"closest", pack(best.empty() ? "" : encode_tree(*best[0].entry->tree, subject_.shape()))},
         {"executions", arrivals_[i] ? Json(arrivals_[i]->executions) : Json()},
         {"time", arrivals_[i] ? Json(arrivals_[i]->time.time_since_epoch().count()) : Json()}}));
  }
  return json;
}

void Searcher::report(bool last) {
  Json techniques = Json::array();
  for (std::size_t i = 0; i < technique_spellings.size(); ++i) {
    techniques.push(payoff_json(technique_spellings[i], search_.payoff(static_cast<Technique>(i))));
  }
  for (std::size_t i = 0; i < mutations().size(); ++i)
    techniques.push(payoff_json(mutations()[i].name, search_.mutator().payoffs()[i]));
  Json discards = Json::array();
  for (const auto& [signature, discard] : discards_)
    discards.push(Json::array({discard.first, discard.second}));
  Json targets = Json::array();
  for (std::size_t i = 0; i < search_.goals().summits().size(); ++i) {
    const Goals::Summit& summit = search_.goals().summits()[i];
    if (summit.entry != nullptr)
      targets.push(Json::array({signals().targets.all()[i].name, std::clamp(summit.score, -1e308, 1e308)}));
  }
  const std::vector<EntryPointer> finds = search_.take_finds();
  const std::span<const std::uint32_t> slots = search_.points().slots();
  const auto is_code = [](std::uint32_t slot) {
    return compiler_slots.holds(slot) || binary_slots.holds(slot);
  };
  channel_.send(message("report", {{"last", last},
                                   {"entries", entries_json(last ? search_.worth_keeping() : finds)},
                                   {"coverage", std::ranges::count_if(slots, is_code)},
                                   {"corpus_size", search_.corpus().entries().size()},
                                   {"loaded", loaded_},
                                   {"traces", traces_json()},
                                   {"aim", aim_.runs(search_)},
                                   {"keyframes", tallies_json(signals().keyframes)},
                                   {"labels", tallies_json(signals().labels)},
                                   {"targets", targets},
                                   {"discards", discards},
                                   {"techniques", techniques}}));
}

}  // namespace coppice::detail
