// One run of one property in a campaign. It has a process of its own, so that turns run side by side and one
// that is shrinking holds up no other. That process saves to the database itself, and sends these messages:
//
//   progress  seconds, executions, coverage, corpus_size
//   message   level, text
//   found     id: saved, and not yet shrunk
//   failure   id, identity, text
//   done      report, status
#pragma once

#include <sys/types.h>

#include <memory>
#include <string>

#include "protocol/channel.hpp"
#include "runner/project/database_choice.hpp"
#include "runner/run/options.hpp"

namespace coppice::detail {

class Turn {
 public:
  // Forks, so the caller must have no database open. Throws Error.
  Turn(const TestBinary& binary, const PropertyInfo& property, const RunOptions& options,
       const DatabaseChoice& database, bool is_shard);
  Turn(const Turn&) = delete;
  ~Turn();  // Kills the process if it has not ended.

  Channel& channel() { return *channel_; }
  void interrupt() const;
  std::string reap();  // Once the channel has closed. Says how the process ended.

 private:
  pid_t id_ = -1;
  std::unique_ptr<Channel> channel_;
};

}  // namespace coppice::detail
