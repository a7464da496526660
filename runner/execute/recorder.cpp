// Saves before it announces, so that a runner that is killed has lost nothing that it printed.
#include "runner/execute/recorder.hpp"

#include <algorithm>
#include <utility>

#include "base/failure_id.hpp"
#include "base/text.hpp"

namespace coppice::detail {
namespace {

constexpr Seconds corpus_saving_interval{3};  // A guess: little to lose, and few transactions.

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

void Recorder::skip(const std::string& reason) {
  run_.skip_reason = printable(reason);
  run_.status = std::max(run_.status, RunStatus::skipped);
}

void Recorder::tell_database_problems() {
  for (std::string& problem : archive_.take_problems()) warn(std::move(problem));
}

void Recorder::count_replay() {
  ++run_.replayed;
  listener_.replaying(run_);
}

void Recorder::report(Failure failure) {
  tell_database_problems();
  listener_.failure_reported(run_, failure);
  if (!failure.known) run_.status = std::max(run_.status, RunStatus::failed);
  (failure.known ? run_.known_failures : run_.failures).push_back(std::move(failure));
}

void Recorder::report_the_rest() {
  for (Failure& failure : std::exchange(unfinished_, {})) report(std::move(failure));
  for (Failure& failure : std::exchange(deferred_, {})) report(std::move(failure));
}

bool Recorder::save_shrunk(const std::string& earlier_hash, const Failure& failure) {
  return archive_.write([&](Store& store) {
    const std::string hash =
        store.failures().save_shrunk(earlier_hash, failure, run_.revision, archive_.build());
    if (!failure.events.empty()) store.traces().save(run_.key(), {hash, failure.events, false});
  });
}

void Recorder::search(Session& session, const SearchPlan& plan) {
  if (plan.runs != 0U && !plan.enumerates) listener_.search_started(run_, plan);
  if (!plan.is_fresh) run_.aim = plan.aim;
  run_.search = session.search(plan);
  unsaved_.clear();
  // A stored input that fails ranks with the redundant ones, which are not pushed.
  // Without a search, the features are not those of the coverage that a search would have had.
  if (run_.search.executions == 0) return save_corpus(run_.search.failed_stored);
  for (const CorpusEntry& entry : run_.search.corpus) corpus_grew(entry);
  std::set<std::string> saved_before = std::exchange(saved_, {});
  // Only compiler coverage sees all that an input adds. To the other kinds, a useful one can look redundant.
  std::vector<std::string> demoted = run_.search.failed_stored;
  if (run_.coverage_kind.starts_with("pc-guard"))
    demoted.insert(demoted.end(), run_.search.redundant.begin(), run_.search.redundant.end());
  save_corpus(demoted);
  // Smaller inputs have replaced most of what was saved on the way.
  for (const std::string& tree : demoted) saved_before.erase(content_hash(tree));
  std::vector<std::string> replaced;
  std::ranges::set_difference(saved_before, saved_, std::back_inserter(replaced));
  if (!replaced.empty()) archive_.write([&](Store& store) { store.entries().erase(run_.key(), replaced); });
}

void Recorder::failure_found(const Failure& failure) {
  Failure& found = unfinished_.emplace_back(failure);
  found.saved =
      archive_.write([&](Store& store) { store.failures().save(failure, run_.revision, archive_.build()); });
  listener_.failure_found(found);
  save_corpus();  // Nothing else is saved while it is shrunk.
}

void Recorder::failure_finished(const Failure& failure) {
  std::erase_if(unfinished_, [&](const Failure& found) { return found.hash == failure.hashes().front(); });
  Failure finished = failure;
  finished.saved = save_shrunk(failure.hashes().front(), failure);
  report(std::move(finished));
}

void Recorder::searching(const SearchProgress& progress) {
  if (Clock::now() - corpus_saved_at_ >= corpus_saving_interval) save_corpus();
  listener_.searching(progress);
}

void Recorder::shrinking(std::uint64_t executions, std::uint64_t nodes) {
  listener_.shrinking(executions, nodes);
}

void Recorder::corpus_grew(const CorpusEntry& entry) { unsaved_.emplace_back(entry).build = build_; }

void Recorder::notice(const std::string& text) { note(printable(text)); }

void Recorder::save_corpus(const std::vector<std::string>& redundant) {
  if (!unsaved_.empty() || !redundant.empty()) {
    archive_.write([&](Store& store) { store.entries().update(run_.key(), unsaved_, redundant); });
  }
  for (const CorpusEntry& entry : unsaved_) saved_.insert(content_hash(entry.tree));
  unsaved_.clear();
  corpus_saved_at_ = Clock::now();
  tell_database_problems();
}

}  // namespace coppice::detail
