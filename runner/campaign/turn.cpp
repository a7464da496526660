#include "runner/campaign/turn.hpp"

#include <sys/prctl.h>
#include <sys/socket.h>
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
#include "runner/report/console.hpp"
#include "runner/report/json_report.hpp"
#include "runner/report/summary.hpp"
#include "runner/report/text_report.hpp"
#include "runner/run/run_property.hpp"
#include "session/process.hpp"

namespace coppice::detail {
namespace {

class Relay final : public RunListener {
 public:
  Relay(Channel& channel, const Archive& archive, bool is_shard)
      : channel_(channel), archive_(archive), is_shard_(is_shard) {}

  void message(const Message& said) override {
    send("message", {{"level", static_cast<int>(said.level)}, {"text", said.text}});
  }

  void searching(const SearchProgress& progress) override {
    send("progress", {{"seconds", progress.elapsed.count()},
                      {"executions", progress.executions},
                      {"coverage", progress.coverage},
                      {"corpus_size", progress.corpus_size}});
  }

  void failure_found(const ReportedFailure& failure) override {
    if (failure.saved) send("found", {{"id", short_id(failure.hash)}});
  }

  void failure_reported(const PropertyRun& run, const ReportedFailure& failure) override {
    if (failure.known) return;
    const bool is_example = failure.source == ReportedFailure::Source::example;
    const std::string id = short_id(failure.hash);
    const char* noun = failure.source == ReportedFailure::Source::search ? "failure " : "stored failure ";
    const std::string text =
        concat(coloured(Colour::red, "FAILED"), ' ', full_name(run.key()), " (", printable(failure.kind),
               "): ", is_example ? "example " + printable(failure.example_path) : noun + id, '\n',
               describe_failure(failure, run.target, run.property.name), commands_for(failure));
    send("failure", {{"id", id}, {"identity", failure.identity}, {"text", text}});
  }

  void run_finished(const PropertyRun& run) override {
    searching(run.search);
    send("done", {{"report", json_report({run}).at("properties").items().front()},
                  {"status", static_cast<int>(run.status)}});
  }

 private:
  // A shard's database may be gone by the time that its log is read.
  std::string commands_for(const ReportedFailure& failure) const {
    const auto& flags = archive_.command_flags();
    if (!failure.saved || !flags) return {};
    if (!is_shard_) return '\n' + stored_failure_commands(failure.hash, *flags);
    return "\nIn the repository, after `coppice merge` of this shard:\n" +
           stored_failure_commands(failure.hash, {});
  }

  void send(const char* type, std::vector<Json::Member> members) {
    channel_.send(detail::message(type, std::move(members)));
  }

  Channel& channel_;
  const Archive& archive_;
  bool is_shard_;
};

}  // namespace

Turn::Turn(const TestBinary& binary, const PropertyInfo& property, const RunOptions& options,
           const DatabaseChoice& database, bool is_shard) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw Error(concat("cannot make a socket: ", std::strerror(errno), "; lower --jobs"));
  channel_ = std::make_unique<Channel>(ends[0]);
  Channel to_campaign(ends[1]);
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
