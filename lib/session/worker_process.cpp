#include "session/worker_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <thread>

#include "base/error.hpp"
#include "base/text.hpp"
#include "protocol/memory_use.hpp"
#include "session/diagnosis.hpp"
#include "tree/shape_table.hpp"

namespace coppice::detail {
namespace {

using namespace std::chrono_literals;

constexpr Seconds watch_period = 20ms;
constexpr Seconds least_setup_timeout = 120s;
constexpr Seconds least_idle_timeout = 60s;  // For a worker that is stuck outside any execution.

// Less than this can be taken and given back between two looks.
constexpr std::uint64_t least_slow_peak_bytes = 256 << 20;

// A longer gap between two looks means that the supervisor was not running, and perhaps the worker neither.
constexpr Seconds longest_counted_gap = 250ms;

// The supervisor names the frames itself. An abort gives the worker's handler the stack.
std::string sanitizer_options(const char* variable, std::string_view defaults = {}) {
  const char* own = std::getenv(variable);
  return concat(variable, "=print_stacktrace=0:", defaults, own != nullptr ? own : "",
                ":symbolize=0:color=never:print_summary=1:abort_on_error=1:halt_on_error=1:handle_abort=0"
                ":log_path=stderr");
}

// Freed blocks that AddressSanitizer holds back must not use up the limit.
std::string quarantine_option(std::uint64_t memory_limit) {
  return concat("quarantine_size_mb=", std::clamp<std::uint64_t>(memory_limit >> 23, 1, 256), ':');
}

}  // namespace

WorkerProcess::WorkerProcess(SessionContext& context, Job job) : context_(context), job_(job) {
  std::array<int, 2> sockets{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0)
    throw Error(concat("cannot make a socket: ", std::strerror(errno)));
  channel_ = std::make_unique<Channel>(sockets[0]);
  fcntl(sockets[0], F_SETFL, O_NONBLOCK);
  {
    const Channel workers_end(sockets[1]);
    // The width is fixed because the environment's size moves the worker's stack.
    std::array<char, 32> link{};
    std::snprintf(link.data(), link.size(), "%06d,%010d", sockets[1], memory_.id());
    Launch launch{{context.binary.path},
                  {concat(worker_variable, '=', link.data()),
                   sanitizer_options("ASAN_OPTIONS", quarantine_option(context.options.memory_limit)),
                   sanitizer_options("LSAN_OPTIONS"), sanitizer_options("UBSAN_OPTIONS"),
                   sanitizer_options("TSAN_OPTIONS")},
                  context.binary.settings.get("working_directory"),
                  sockets[1]};
    launch.arguments.insert(launch.arguments.end(), context.property.worker_arguments.begin(),
                            context.property.worker_arguments.end());
    process_ = std::make_unique<Process>(launch);
  }
  send(message("start", {{"protocol", protocol_version},
                         {"property", context.property.name},
                         {"memory_limit", context.options.memory_limit},
                         {"coverage", job == Job::searching ? context.options.binary_coverage : Json()}}));
  if (context.options.memory_limit < least_slow_peak_bytes) watch_memory_closely();
}

bool WorkerProcess::ready() {
  if (ready_) return true;
  const std::optional<Death> death = watch(std::max(least_setup_timeout, context_.options.input_timeout));
  while (const std::optional<Json> json = receive()) take_introduction(*json);
  if (!death) return ready_;
  if (died_of_discard(*death)) {
    throw Error(concat("set-up was rejected by ", describe_discard(status().incident),
                       "; an assumption can only reject an input"));
  }
  const Failure failure = diagnose(context_, *this, death);
  throw Error(concat("no input was run, because set-up (COPPICE_SETUP, or making the generators) failed:\n",
                     describe_cause(failure), describe_evidence(failure)));
}

void WorkerProcess::take_introduction(const Json& json) {
  code_.clear();
  for (const Json& entry : json.at("modules").items()) {
    const std::vector<Json>& fields = entry.items();
    code_.push_back({fields[0].text(), fields[1].as_uint(), fields[2].as_uint(), fields[3].as_uint()});
  }
  if (const Json* sanitized = json.find("sanitized")) sanitized_ = sanitized->as_bool();
  if (json.at("type").text() != "ready") return;
  const std::uint64_t key = json.at("key").as_uint();
  context_.shape = find_shape(key);
  if (context_.shape == nullptr)
    context_.shape = &remember_shape(key, ShapeGraph::from_json(json.at("graph")));
  pin_shape(key);
  context_.arguments = json.at("arguments").texts();
  memory_ceiling_ = memory_use(process_->id()).now + context_.options.memory_limit;
  run_time_ = {};
  ready_ = true;
}

void WorkerProcess::watch_memory_closely() {
  memory_.status().watches_memory_closely = true;
  ask(please_check_memory);
}

bool WorkerProcess::died_of_discard(const Death& death) const {
  return status().incident.kind == Incident::Kind::discarded && death.cause == Death::Cause::own &&
         WIFEXITED(death.wait_status);
}

void WorkerProcess::wait(Seconds longest) {
  WorkerProcess* const self = this;
  wait_for({&self, 1}, longest);
}

void WorkerProcess::wait_for(std::span<WorkerProcess* const> workers, Seconds longest) {
  std::vector<pollfd> files;
  for (const WorkerProcess* worker : workers) {
    const Channel& channel = *worker->channel_;
    if (channel.closed()) longest = std::min<Seconds>(longest, 200us);  // It is about to end.
    files.push_back({channel.closed() ? -1 : channel.socket(),
                     static_cast<short>(POLLIN | (channel.has_unsent() ? POLLOUT : 0)), 0});
    files.push_back({worker->process_->output_file(), POLLIN, 0});
  }
  const timespec timeout{0, static_cast<long>(std::clamp(longest, Seconds(0), watch_period).count() * 1e9)};
  ppoll(files.data(), files.size(), &timeout, nullptr);
  for (std::size_t i = 0; i < workers.size(); ++i) {
    workers[i]->channel_->flush();
    if (files[2 * i + 1].revents != 0) workers[i]->output();
  }
}

std::optional<Death> WorkerProcess::watch(Seconds timeout) {
  if (const std::optional<int> wait_status = process_->ended()) return Death{Death::Cause::own, *wait_status};
  const Clock::time_point now = Clock::now();
  const std::uint64_t runs = status().runs;
  const bool same_run = std::exchange(seen_runs_, runs) == runs;
  if (!same_run) longest_run_ = std::max(longest_run_, run_time_);
  run_time_ = same_run ? run_time_ + std::min<Seconds>(now - last_watch_, longest_counted_gap) : Seconds(0);
  last_watch_ = now;
  if (status().phase == Phase::idle) timeout = std::max(timeout, least_idle_timeout);
  if (run_time_ > timeout) return Death{Death::Cause::timeout, stop_with_stack(), timeout};
  if (now - last_memory_check_ < watch_period) return std::nullopt;
  last_memory_check_ = now;
  ask(please_check_memory);
  if (same_run && memory_use(process_->id()).now > memory_ceiling_)
    return Death{Death::Cause::memory, stop_with_stack()};
  return std::nullopt;
}

int WorkerProcess::stop_with_stack() {
  kill(process_->id(), SIGXCPU);
  for (int waits = 0; waits < 100 && !process_->ended(); ++waits) std::this_thread::sleep_for(1ms);
  return process_->kill();
}

}  // namespace coppice::detail
