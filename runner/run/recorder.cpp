// Saves before it announces, so that a runner that is killed has lost nothing that it printed.
#include "runner/run/recorder.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "base/text.hpp"
#include "runner/run/stored_failure.hpp"

namespace coppice::detail {
namespace {

constexpr Seconds corpus_saving_interval{3};  // A guess: little to lose, and few transactions.

ReportedFailure found_by_search(const Failure& failure, const SearchProgress& earlier_phases) {
  ReportedFailure found;
  static_cast<Failure&>(found) = failure;
  found.found_after_executions += earlier_phases.executions;
  found.found_after += earlier_phases.elapsed;
  return found;
}

// The trees that the search started from and found to add nothing.
std::vector<std::string> redundant_trees(const SearchPlan& plan, const SearchResult& result) {
  if (!result.corpus_complete) return {};
  std::unordered_set<std::string_view> kept;
  for (const CorpusInput& input : result.corpus) kept.insert(input.tree);
  std::vector<std::string> redundant;
  for (std::size_t i = 0; i < std::min(result.corpus_loaded, plan.corpus.size()); ++i) {
    if (!kept.contains(plan.corpus[i])) redundant.push_back(plan.corpus[i]);
  }
  return redundant;
}

}  // namespace

Recorder::Recorder(PropertyRun& run, Archive& archive, RunListener& listener)
    : run_(run),
      archive_(archive),
      listener_(listener),
      build_(concat(file_stamp(run.binary), ' ', run.coverage_kind)) {}

void Recorder::add(Message message) {
  if (message.level == Message::Level::error) run_.status = RunStatus::error;
  listener_.message(run_.messages.emplace_back(std::move(message)));
}

void Recorder::tell_database_problems() {
  for (std::string& problem : archive_.take_problems()) warn(std::move(problem));
}

void Recorder::count_replay() {
  ++run_.replayed;
  listener_.replaying(run_);
}

void Recorder::report(ReportedFailure failure) {
  tell_database_problems();
  listener_.failure_reported(run_, failure);
  if (!failure.known) run_.status = std::max(run_.status, RunStatus::failed);
  (failure.known ? run_.known_failures : run_.failures).push_back(std::move(failure));
}

void Recorder::report_unfinished() {
  for (ReportedFailure& failure : std::exchange(unfinished_, {})) report(std::move(failure));
}

bool Recorder::save_shrunk(const std::string& earlier_hash, const Failure& failure) {
  return archive_.write([&](Store& store) {
    const std::string hash =
        store.failures().save_shrunk(earlier_hash, to_record(run_.key(), failure), run_.revision);
    if (!failure.events.empty()) store.traces().save(run_.key(), {hash, failure.events, false});
  });
}

SearchResult Recorder::search(Session& session, const SearchPlan& plan) {
  listener_.search_started(run_, plan);
  SearchResult result = session.search(plan);
  if (result.corpus_complete) unsaved_.clear();
  corpus_grew(result.corpus);
  // Only compiler coverage sees all that an input adds. To the other kinds, a useful one can look redundant.
  save_corpus(run_.coverage_kind.starts_with("pc-guard") ? redundant_trees(plan, result)
                                                         : std::vector<std::string>());
  return result;
}

void Recorder::failure_found(const Failure& failure) {
  ReportedFailure& found = unfinished_.emplace_back(found_by_search(failure, run_.search));
  found.saved = archive_.write(
      [&](Store& store) { store.failures().save(to_record(run_.key(), failure), run_.revision); });
  listener_.failure_found(found);
  save_corpus();  // Nothing else is saved while it is shrunk.
}

void Recorder::failure_finished(const Failure& failure) {
  std::erase_if(unfinished_, [&](const Failure& found) { return found.hash == failure.unshrunk_hash; });
  ReportedFailure finished = found_by_search(failure, run_.search);
  finished.saved = save_shrunk(failure.unshrunk_hash, failure);
  report(std::move(finished));
}

void Recorder::searching(const SearchProgress& progress) {
  if (Clock::now() - corpus_saved_at_ >= corpus_saving_interval) save_corpus();
  listener_.searching(progress);
}

void Recorder::shrinking(std::uint64_t executions, std::uint64_t nodes) {
  listener_.shrinking(executions, nodes);
}

void Recorder::corpus_grew(const std::vector<CorpusInput>& inputs) {
  for (const CorpusInput& input : inputs) unsaved_.push_back({input.tree, input.features, build_});
}

void Recorder::notice(const std::string& text) { note(printable(text)); }

void Recorder::save_corpus(const std::vector<std::string>& redundant) {
  if (!unsaved_.empty() || !redundant.empty()) {
    archive_.write([&](Store& store) { store.entries().update(run_.key(), unsaved_, redundant); });
  }
  unsaved_.clear();
  corpus_saved_at_ = Clock::now();
  tell_database_problems();
}

}  // namespace coppice::detail
