#include "runner/execute/accepted_bugs.hpp"

#include <algorithm>

#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "runner/execute/aiming.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_passing_samples = 128;
constexpr Seconds sample_time{1};  // That running them may add to a later run.

// Evenly spread over the search, and no more than its pace allows.
std::vector<std::string> chosen_samples(const SearchResult& search) {
  const double affordable =
      static_cast<double>(search.executions) * (sample_time / std::max(search.elapsed, sample_time));
  const std::size_t count =
      std::min({search.samples.size(), max_passing_samples, static_cast<std::size_t>(affordable) + 1});
  std::vector<std::string> chosen;
  for (std::size_t i = 0; i < count; ++i) chosen.push_back(search.samples[i * search.samples.size() / count]);
  return chosen;
}

}  // namespace

AcceptedBugs::AcceptedBugs(RunContext& context, const std::vector<ExampleOutcome>& examples,
                           const std::vector<Failure>& stored)
    : context_(context) {
  for (const ExampleOutcome& example : examples) {
    if (!example.is_accepted()) continue;
    const Failure& failure = *example.replay->failure;
    AcceptedBug& bug = bugs_[failure.identity];
    bug.examples.push_back(failure);
    bug.is_flaky = bug.is_flaky || example.example.kind == "flaky";
    const auto was_shrunk_to_it = [&](const Failure& other) {
      return other.hash == failure.hash && other.unshrunk;
    };
    bug.is_minimal = bug.is_minimal || example.path.find(short_id(failure.hash)) != std::string::npos ||
                     std::ranges::any_of(stored, was_shrunk_to_it);
  }
  if (!bugs_.empty()) recall_passes();
}

void AcceptedBugs::recall_passes() {
  std::vector<Passes> recorded;
  Archive& archive = context_.archive;
  archive.read([&](Store& store) { recorded = store.passes().of(context_.run.key(), archive.build()); });
  for (const Passes& passes : recorded) {
    if (passes.shape != concat(context_.session.shape_key()) || !archive.history().includes(passes.revision))
      continue;
    for (auto& [identity, bug] : bugs_) {
      // Another tree for the same value shows that a generator has changed, and with it every tree's meaning.
      const auto failed_too = [&](const Failure& example) {
        return std::ranges::count(passes.failing, example.hash) > 0 &&
               std::ranges::count(passes.failing, pass_mark(example.tree)) > 0;
      };
      if (bug.is_flaky || !std::ranges::all_of(bug.examples, failed_too)) continue;
      bug.passed_before.insert(passes.marks.begin(), passes.marks.end());
      bug.failed_before.insert(passes.failing.begin(), passes.failing.end());
      if (samples_.empty()) samples_ = passes.samples;
    }
  }
}

bool AcceptedBugs::passed_before(const Failure& failure) const {
  const auto bug = bugs_.find(failure.identity);
  return bug != bugs_.end() && !failure.tree.empty() &&
         bug->second.passed_before.contains(pass_mark(failure.tree));
}

void AcceptedBugs::challenge() {
  for (auto& [identity, bug] : bugs_) {
    if (interrupted() || std::ranges::count(context_.run.failures, identity, &Failure::identity) > 0)
      continue;
    const SearchResult& search = context_.run.search;
    const bool is_changed = search.executions > 0 && runs_changed_code(context_);
    if (const std::optional<Failure> hidden = context_.session.challenge(bug, search, is_changed))
      context_.recorder.failure_finished(*hidden);
  }
}

// An edit that is never committed may have made inputs pass.
void AcceptedBugs::remember_passes(const std::vector<PassingInput>& replayed) {
  const PropertyRun& run = context_.run;
  if (!run.revision.changes.empty() || run.search.executions == 0) return;
  Passes passes{run.revision, concat(context_.session.shape_key()), {}, {}, chosen_samples(run.search)};
  for (const std::vector<Failure>* failures : {&run.failures, &run.known_failures}) {
    for (const Failure& failure : *failures)
      passes.failing.insert(passes.failing.end(), {failure.hash, pass_mark(failure.tree)});
  }
  if (passes.failing.empty()) return;
  for (const auto& [identity, bug] : bugs_)
    passes.failing.insert(passes.failing.end(), bug.tolerated.begin(), bug.tolerated.end());
  for (const std::string& tree : passes.samples) passes.marks.push_back(pass_mark(tree));
  for (const PassingInput& input : replayed) passes.marks.push_back(pass_mark(input.tree));
  for (const CorpusEntry& entry : run.search.corpus) {
    if (entry.passed && !entry.features.empty()) passes.marks.push_back(pass_mark(entry.tree));
  }
  context_.archive.write(
      [&](Store& store) { store.passes().save(run.key(), context_.archive.build(), passes); });
}

}  // namespace coppice::detail
