// Takes down what happens in a run: first in the database, then for the listener and the PropertyRun.
#pragma once

#include <string>
#include <vector>

#include "runner/run/archive.hpp"
#include "runner/run/property_run.hpp"
#include "session/session.hpp"

namespace coppice::detail {

class Recorder : public Observer {
 public:
  Recorder(PropertyRun& run, Archive& archive, RunListener& listener);

  // The text is printable already. An error sets the run's status.
  void note(std::string text) { add({Message::Level::note, std::move(text)}); }
  void warn(std::string text) { add({Message::Level::warning, std::move(text)}); }
  void error(std::string text) { add({Message::Level::error, std::move(text)}); }
  void tell_database_problems();

  void count_replay();
  void report(ReportedFailure failure);
  void report_unfinished();  // The failures whose shrinking an error cut off.

  // Saves a failure's final form, and its key-frames as a provisional trace. Returns whether it could.
  bool save_shrunk(const std::string& earlier_hash, const Failure& failure);

  // Runs one phase of the search, saving its failures and its corpus as they come. A failure's executions
  // and time count on from those in the run's `search`.
  SearchResult search(Session& session, const SearchPlan& plan);

  void failure_found(const Failure& failure) override;
  void failure_finished(const Failure& failure) override;
  void searching(const SearchProgress& progress) override;
  void shrinking(std::uint64_t executions, std::uint64_t nodes) override;
  void corpus_grew(const std::vector<CorpusInput>& inputs) override;
  void notice(const std::string& text) override;

 private:
  void add(Message message);
  void save_corpus(const std::vector<std::string>& redundant = {});

  PropertyRun& run_;
  Archive& archive_;
  RunListener& listener_;
  std::string build_;  // Names the build that the corpus's features belong to.
  std::vector<ReportedFailure> unfinished_;
  std::vector<CorpusEntry> unsaved_;
  Clock::time_point corpus_saved_at_ = Clock::now();
};

}  // namespace coppice::detail
