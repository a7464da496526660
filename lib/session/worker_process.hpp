// The supervisor's end of one worker: starts it, talks to it, and watches its time and memory.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>

#include "protocol/channel.hpp"
#include "session/process.hpp"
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

  // Known once a worker has been ready.
  const Shape* shape = nullptr;
  std::vector<std::string> arguments{};

  std::set<std::string> known{};  // The identities of the bugs that a search goes on past.
  std::map<std::pair<std::string, std::uint64_t>, std::vector<Frame>> resolved{};  // What `symbols` has said.
};

struct Death {
  enum class Cause : std::uint8_t { own, timeout, memory };

  Cause cause;
  int wait_status;
  Seconds timeout{};  // The one that it ran out of.
};

struct CodeRange {
  std::string module;
  std::uint64_t load_bias;
  std::uint64_t begin;
  std::uint64_t end;
};

class WorkerProcess {
 public:
  enum class Job : std::uint8_t { probing, searching };

  WorkerProcess(SessionContext& context, Job job);

  // Whether its set-up is over, so that it can be sent work. Throws Error if that failed.
  bool ready();
  void wait(Seconds longest);

  void send(const Json& json, std::span<const std::string> attachments = {}) {
    channel_->send(json, attachments);
  }
  std::optional<Json> receive() { return channel_->try_receive(); }
  void ask(Attention what) { memory_.status().attention |= what; }

  // Has it measure its memory after every execution, so that no brief peak is put down to a later one.
  void watch_memory_closely();

  // Sleeps until one of them has something to say, or for `longest`, and never long.
  static void wait_for(std::span<WorkerProcess* const> workers, Seconds longest);

  // Notices that it has died, or kills it for its time or memory. Its last messages can still be received.
  std::optional<Death> watch(Seconds timeout);

  // Whether an assumption ended it, as one does on another thread.
  bool died_of_discard(const Death& death) const;

  Job job() const { return job_; }
  bool sanitized() const { return sanitized_; }
  Seconds longest_run() const { return longest_run_; }  // Of those that ended.
  const Status& status() const { return memory_.status(); }
  Node copy_input() const { return memory_.copy_tree(status().input); }
  Node copy_suspects() const { return memory_.copy_tree(status().suspects); }
  std::string& output() { return process_->output(); }
  const std::vector<CodeRange>& code() const { return code_; }

 private:
  void take_introduction(const Json& json);
  int stop_with_stack();

  SessionContext& context_;
  Job job_;
  bool ready_ = false;
  bool sanitized_ = false;
  SharedMemory memory_;
  std::unique_ptr<Channel> channel_;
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
