// Takes down what happens in a run: first in the database, then for the listener and the PropertyRun.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "runner/execute/property_run.hpp"
#include "runner/project/archive.hpp"
#include "session/session.hpp"

namespace coppice::detail {

class Recorder : public Observer {
 public:
  Recorder(PropertyRun& run, Archive& archive, RunListener& listener);

  // The text is printable already. An error sets the run's status.
  void note(std::string text) { add({Message::Level::note, std::move(text)}); }
  void warn(std::string text) { add({Message::Level::warning, std::move(text)}); }
  void error(std::string text) { add({Message::Level::error, std::move(text)}); }
  void skip(const std::string& reason);
  void tell_database_problems();

  void count_replay();
  void report(Failure failure);
  void defer(Failure failure) { deferred_.push_back(std::move(failure)); }
  void report_the_rest();  // Those whose shrinking an error cut off, and then the deferred ones.

  // Saves a failure's final form, and its key-frames as a provisional trace. Returns whether it could.
  bool save_shrunk(const std::string& earlier_hash, const Failure& failure);

  // Runs one round of the search, saving its failures and its corpus as they come. Updates the run's
  // `search`.
  void search(Session& session, const SearchPlan& plan);

  void failure_found(const Failure& failure) override;
  void failure_finished(const Failure& failure) override;
  void loading(std::uint64_t run, std::uint64_t stored) override { listener_.loading(run, stored); }
  void searching(const SearchProgress& progress) override;
  void shrinking(std::uint64_t executions, std::uint64_t nodes) override;
  void corpus_grew(const CorpusEntry& entry) override;
  void notice(const std::string& text) override;

 private:
  void add(Message message);
  void save_corpus(const std::vector<std::string>& redundant = {});

  PropertyRun& run_;
  Archive& archive_;
  RunListener& listener_;
  std::string build_;  // Names the build that the corpus's features belong to.
  std::vector<Failure> unfinished_;
  std::vector<Failure> deferred_;
  std::vector<CorpusEntry> unsaved_;
  std::set<std::string> saved_;  // The hashes of the entries that this run has saved.
  Clock::time_point corpus_saved_at_ = Clock::now();
};

}  // namespace coppice::detail
