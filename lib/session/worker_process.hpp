// The supervisor's end of one worker: starts it, talks to it, and watches its time and memory.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>

#include "protocol/messages.hpp"
#include "session/process.hpp"
#include "session/sanitizer_options.hpp"
#include "session/session.hpp"
#include "session/shared_memory.hpp"
#include "tree/shape.hpp"

namespace coppice::detail {

// What every part of a session works with.
struct SessionContext {
  const TestBinary& binary;
  const PropertyInfo& property;
  SessionOptions options;
  Observer& observer;
  Symbols& symbols;
  SharedReach reach{options.reach};

  // Known once a worker has been ready.
  const Shape* shape = nullptr;
  std::uint64_t shape_key = 0;
  std::vector<std::string> arguments{};
  std::vector<std::string> seeds{};

  std::vector<AimPoint> aim{};           // Of the last search.
  std::set<std::string> known_checks{};  // The headlines of flaky ones, whose identity no replay need show.
  std::set<std::string> known{};         // The identities of the bugs that a search goes on past.
  std::map<std::pair<std::string, std::uint64_t>, std::vector<Frame>> resolved{};  // What `symbols` has said.

  std::optional<std::string> skip_reason{};
  std::optional<std::string> teardown_problem{};  // The first, of a worker that had seen no failure.
  bool has_told_of_teardown = false;              // Of one that had.
  Quarantine quarantine{};
  bool teardown_hangs = false;  // Then it is not waited for again.
};

struct Death {
  enum class Cause : std::uint8_t { own, timeout, memory };

  Cause cause;
  int wait_status;
  Seconds timeout{};  // The one that it ran out of.
};

class WorkerProcess {
 public:
  enum class Job : std::uint8_t { probing, searching };

  WorkerProcess(SessionContext& context, Job job);
  WorkerProcess(const WorkerProcess&) = delete;
  ~WorkerProcess();  // Lets it end in order, if it is alive.

  // Whether its set-up is over, so that it can be sent work. Throws Error if that failed.
  bool ready();
  void wait(Seconds longest);

  void send(const Request& request) { channel_->send(request); }
  std::optional<Reply> receive() { return channel_->try_receive(); }
  void kill() { process_->kill(); }

  // Makes one that has been probing a searcher, or one that has paused ready to go on.
  void start_round();
  void ask(Attention what) { memory_.status().attention |= what; }

  // Has it measure its memory after every execution, so that no brief peak is put down to a later one.
  void watch_memory_closely();

  // Sleeps until one of them has something to say, or for `longest`, and never long.
  static void wait_for(std::span<WorkerProcess* const> workers, Seconds longest);

  // Notices that it has died, or kills it for its time or memory. Its last messages can still be received.
  std::optional<Death> watch(Seconds timeout);

  // Failed, unless an assumption or a skip ended it, as one does on another thread.
  Verdict verdict_of(const Death& death) const;

  void note_failure() { has_failed_ = true; }
  bool has_failed() const { return has_failed_; }

  Job job() const { return job_; }
  bool sanitized() const { return sanitized_; }
  Seconds longest_run() const { return longest_run_; }  // Of those that ended.
  const Status& status() const { return memory_.status(); }
  const Journal& journal() const { return journal_after(memory_.status()); }
  Node copy_input() const { return memory_.copy_tree(status().input); }
  Node copy_suspects() const { return memory_.copy_tree(status().suspects); }
  std::string& output() { return process_->output(); }
  const std::vector<CodeRange>& code() const { return code_; }

 private:
  void take_introduction(Reply& reply);
  void end_in_order();
  void judge_teardown(const Death& death);
  int stop_with_stack();

  SessionContext& context_;
  Job job_;
  bool ready_ = false;
  bool sanitized_ = false;
  bool has_failed_ = false;
  SharedMemory memory_;
  std::unique_ptr<ToWorker> channel_;
  std::unique_ptr<Process> process_;
  std::vector<CodeRange> code_;
  std::uint64_t memory_ceiling_ = UINT64_MAX;
  std::uint64_t seen_runs_ = 0;
  Seconds run_time_{};  // Of the execution under way.
  Seconds longest_run_{};
  Clock::time_point last_watch_ = Clock::now();
  Clock::time_point last_memory_check_ = Clock::now();
};

}  // namespace coppice::detail
