// Prints runs as they go: a live status line on a terminal, and a few plain lines in a log.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runner/execute/property_run.hpp"

namespace coppice::detail {

class TextReport : public RunListener {
 public:
  // `command_flags` is what Archive::command_flags gives.
  TextReport(const TestBinary& binary, std::optional<std::vector<std::string>> command_flags)
      : binary_(binary), command_flags_(std::move(command_flags)) {}

  void run_started(const PropertyRun& run) override;
  void message(const Message& message) override;
  void replaying(const PropertyRun& run) override;
  void loading(std::uint64_t run, std::uint64_t stored) override;
  void search_started(const PropertyRun& run, const SearchPlan& plan) override;
  void searching(const SearchProgress& progress) override;
  void failure_found(const Failure& failure) override;
  void shrinking(std::uint64_t executions, std::uint64_t nodes) override;
  void failure_reported(const PropertyRun& run, const Failure& failure) override;
  void run_finished(const PropertyRun& run) override;

 private:
  void show_progress(const std::string& text);
  void restart_progress();
  std::string commands_for(const Failure& failure) const;

  const TestBinary& binary_;
  std::optional<std::vector<std::string>> command_flags_;
  std::set<std::string> warned_;  // A warning about the binary comes with each of its properties.
  std::string untold_id_;         // Of the failure that is being shrunk.
  bool has_announced_search_ = false;
  bool is_first_run_ = true;
  std::optional<Seconds> budget_;
  std::optional<std::uint64_t> runs_;
  Clock::time_point phase_started_at_;
  Seconds next_log_line_{};
};

// How to replay and promote a failure that is in the database.
std::string stored_failure_commands(const std::string& hash, const std::vector<std::string>& flags);

}  // namespace coppice::detail
