#include "runner/campaign/turn.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include "base/error.hpp"
#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "runner/execute/run_property.hpp"
#include "runner/report/json_report.hpp"
#include "runner/report/summary.hpp"
#include "runner/report/text_report.hpp"
#include "runner/system/console.hpp"
#include "session/process.hpp"

namespace coppice::detail {
namespace {

class Relay final : public RunListener {
 public:
  Relay(TurnChannel& channel, const Archive& archive, bool is_shard)
      : channel_(channel), archive_(archive), is_shard_(is_shard) {}

  void message(const Message& said) override { channel_.send(said); }
  void searching(const SearchProgress& progress) override { channel_.send(progress); }

  void failure_found(const Failure& failure) override {
    if (failure.saved) channel_.send(TurnFound{short_id(failure.hash)});
  }

  void failure_reported(const PropertyRun& run, const Failure& failure) override {
    if (failure.known) return;
    const bool is_example = failure.source == Failure::Source::example;
    const std::string id = short_id(failure.hash);
    const char* noun = failure.source == Failure::Source::search ? "failure " : "stored failure ";
    const std::string text =
        concat(coloured(Colour::red, "FAILED"), ' ', full_name(run.key()), " (", printable(failure.kind),
               "): ", is_example ? "example " + printable(failure.example_path) : noun + id, '\n',
               describe_failure(failure), commands_for(failure));
    channel_.send(TurnFailed{id, failure.identity, text});
  }

  void run_finished(const PropertyRun& run) override {
    searching(run.search);
    channel_.send(TurnDone{json_report({run}).at("properties").items().front(), run.status});
  }

 private:
  // A shard's database may be gone by the time that its log is read.
  std::string commands_for(const Failure& failure) const {
    const auto& flags = archive_.command_flags();
    if (!failure.saved || !flags) return {};
    if (!is_shard_) return '\n' + stored_failure_commands(failure.hash, *flags);
    return "\nIn the repository, after `coppice merge` of this shard:\n" +
           stored_failure_commands(failure.hash, {});
  }

  TurnChannel& channel_;
  const Archive& archive_;
  bool is_shard_;
};

}  // namespace

Turn::Turn(const TestBinary& binary, const PropertyInfo& property, const RunOptions& options,
           const DatabaseChoice& database, bool is_shard) {
  const std::array<int, 2> ends = connected_sockets();
  channel_ = std::make_unique<TurnChannel>(ends[0]);
  TurnChannel to_campaign(ends[1]);
  const pid_t campaign = getpid();
  id_ = fork();
  if (id_ < 0) throw Error(concat("cannot start a process: ", std::strerror(errno), "; lower --jobs"));
  if (id_ > 0) return;

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != campaign) _exit(exit_error);
  tolerate_repeated_interrupts();  // A signal may come both from outside and from the campaign.
  try {
    Archive archive(database, binary);
    Relay relay(to_campaign, archive, is_shard);
    run_property(binary, property, options, archive, relay);
  } catch (const std::exception& error) {
    print_error(printable(error.what()));
    _exit(exit_error);
  }
  _exit(exit_passed);
}

Turn::~Turn() {
  if (id_ <= 0) return;
  kill(id_, SIGKILL);
  reap();
}

void Turn::interrupt() const { kill(id_, SIGINT); }

std::string Turn::reap() {
  int status = 0;
  const pid_t id = std::exchange(id_, -1);
  TEMP_FAILURE_RETRY(waitpid(id, &status, 0));
  return describe_wait_status(status);
}

}  // namespace coppice::detail
