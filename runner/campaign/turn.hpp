// One run of one property in a campaign. It has a process of its own, so that turns run side by side and one
// that is shrinking holds up no other. That process saves to the database itself.
#pragma once

#include <sys/types.h>

#include <memory>
#include <string>

#include "protocol/channel.hpp"
#include "runner/execute/property_run.hpp"
#include "runner/plan/options.hpp"
#include "runner/project/database_choice.hpp"

namespace coppice::detail {

// What a turn tells its campaign, besides its progress and its messages.
struct TurnFound {
  std::string id;  // Saved, and not yet shrunk.
};

struct TurnFailed {
  std::string id;
  std::string identity;
  std::string text;
};

struct TurnDone {
  Json report;
  RunStatus status = RunStatus::passed;
};

using TurnNews = std::variant<SearchProgress, Message, TurnFound, TurnFailed, TurnDone>;
using TurnChannel = Channel<TurnNews, TurnNews>;

class Turn {
 public:
  // Forks, so the caller must have no database open. Throws Error.
  Turn(const TestBinary& binary, const PropertyInfo& property, const RunOptions& options,
       const DatabaseChoice& database, bool is_shard);
  Turn(const Turn&) = delete;
  ~Turn();  // Kills the process if it has not ended.

  TurnChannel& channel() { return *channel_; }
  void interrupt() const;
  std::string reap();  // Once the channel has closed. Says how the process ended.

 private:
  pid_t id_ = -1;
  std::unique_ptr<TurnChannel> channel_;
};

}  // namespace coppice::detail
