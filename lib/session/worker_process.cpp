#include "session/worker_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "base/error.hpp"
#include "base/text.hpp"
#include "protocol/memory_use.hpp"
#include "protocol/shapes.hpp"
#include "session/diagnosis.hpp"

namespace coppice::detail {
namespace {

using namespace std::chrono_literals;

constexpr Seconds watch_period = 20ms;
constexpr Seconds least_setup_timeout = 120s;
constexpr Seconds least_teardown_timeout = 3s;
constexpr Seconds interrupted_teardown_timeout = 500ms;
constexpr Seconds least_idle_timeout = 60s;  // For a worker that is stuck outside any execution.

// Less than this can be taken and given back between two looks.
constexpr std::uint64_t least_slow_peak_bytes = 256 << 20;

// A longer gap between two looks means that the supervisor was not running, and perhaps the worker neither.
constexpr Seconds longest_counted_gap = 250ms;

}  // namespace

WorkerProcess::WorkerProcess(SessionContext& context, Job job) : context_(context), job_(job) {
  const std::array<int, 2> sockets = connected_sockets();
  channel_ = std::make_unique<ToWorker>(sockets[0]);
  fcntl(sockets[0], F_SETFL, O_NONBLOCK);
  {
    const ByteChannel workers_end(sockets[1]);
    // The width is fixed because the environment's size moves the worker's stack.
    std::array<char, 32> link{};
    std::snprintf(link.data(), link.size(), "%06d,%010d,%d", sockets[1], memory_.id(), protocol_version);
    const TestBinary& binary = context.binary;
    Launch launch{{binary.path}, binary.environment, binary.settings.get("working_directory"), sockets[1]};
    launch.environment.push_back(concat(worker_variable, '=', link.data()));
    launch.environment.push_back(context.reach.variable());
    const std::uint64_t memory_limit = context.options.memory_limit;
    memory_.status().allocation_room = context.quarantine.allocation_room(memory_limit);
    for (std::string& options : sanitizer_options(binary, context.quarantine.megabytes(memory_limit)))
      launch.environment.push_back(std::move(options));
    launch.arguments.insert(launch.arguments.end(), context.property.worker_arguments.begin(),
                            context.property.worker_arguments.end());
    process_ = std::make_unique<Process>(launch);
  }
  send(message::Start{context.property.name, context.options.memory_limit,
                      job == Job::searching ? context.options.binary_coverage : BinaryCoverage()});
  if (context.options.memory_limit < least_slow_peak_bytes) watch_memory_closely();
}

WorkerProcess::~WorkerProcess() {
  context_.quarantine.make_room_for(status().outgrown_by);
  try {
    if (!process_->ended() && !context_.teardown_hangs) end_in_order();
  } catch (const Error& error) {
    context_.teardown_problem = error.what();
  }
}

void WorkerProcess::end_in_order() {
  send(message::Quit{});
  ask(please_stop);
  ask(please_read);
  if (status().phase == Phase::idle) output().clear();
  // A teardown that hangs must not hold up a finding, and a slow one must not fail on a loaded machine.
  const Seconds patience = std::max(3 * context_.options.input_timeout, least_teardown_timeout);
  const Clock::time_point start = Clock::now();
  while (!process_->ended()) {
    const Seconds waited = Clock::now() - start;
    if (interrupted() && waited > interrupted_teardown_timeout) return;
    if (waited > patience) return judge_teardown({Death::Cause::timeout, stop_with_stack(), patience});
    wait(patience);
    while (receive()) continue;
  }
  judge_teardown({Death::Cause::own, *process_->ended()});
}

// A framework's exit status may tell of a failure or a skip again. Otherwise it is news, as of a leaked mock.
void WorkerProcess::judge_teardown(const Death& death) {
  if (status().phase != Phase::ending) return;
  const bool hung = death.cause == Death::Cause::timeout;
  if (!hung && WIFEXITED(death.wait_status) && status().incident.kind <= Incident::Kind::skipped &&
      (WEXITSTATUS(death.wait_status) == 0 || has_failed_ || context_.skip_reason))
    return;
  context_.teardown_hangs = context_.teardown_hangs || hung;
  const bool is_excused = has_failed_;  // The failure may have left a lock held, or a structure broken.
  job_ = Job::probing;
  const Failure failure = diagnose(context_, *this, death);
  const std::string problem =
      concat("teardown (COPPICE_TEARDOWN, or what runs at exit) failed", is_excused ? " after a failure" : "",
             ":\n", describe_cause(failure), describe_evidence(failure));
  if (!is_excused) {
    if (!context_.teardown_problem) context_.teardown_problem = problem;
  } else if (!std::exchange(context_.has_told_of_teardown, true)) {
    context_.observer.notice("The " + problem);
  }
}

void WorkerProcess::start_round() {
  job_ = Job::searching;
  Status& status = memory_.status();
  status.attention &= ~please_stop;
  status.loaded = 0;
}

bool WorkerProcess::ready() {
  if (ready_) return true;
  const std::optional<Death> death = watch(std::max(least_setup_timeout, context_.options.input_timeout));
  while (std::optional<Reply> reply = receive()) take_introduction(*reply);
  if (!death) return ready_;
  if (status().incident.kind == Incident::Kind::skipped) throw Skipped(describe_skip(status().incident));
  if (status().incident.kind == Incident::Kind::discarded) {
    throw Error(concat("set-up was rejected by ", describe_discard(status().incident),
                       "; an assumption can only reject an input"));
  }
  const Failure failure = diagnose(context_, *this, death);
  throw Error(concat("no input was run, because set-up (COPPICE_SETUP, or making the generators) failed:\n",
                     describe_cause(failure), describe_evidence(failure)));
}

void WorkerProcess::take_introduction(Reply& reply) {
  if (auto* started = std::get_if<message::Started>(&reply)) {
    code_ = std::move(started->code);
    sanitized_ = started->sanitized;
  }
  auto* ready = std::get_if<message::Ready>(&reply);
  if (ready == nullptr) return;
  code_ = std::move(ready->code);
  context_.shape = &learn_shape(ready->shape);
  pin_shape(context_.shape_key = ready->shape.key);
  context_.arguments = std::move(ready->arguments);
  context_.seeds = std::move(ready->seeds);
  memory_ceiling_ = memory_use(process_->id()).now + context_.options.memory_limit;
  run_time_ = {};
  ready_ = true;
}

void WorkerProcess::watch_memory_closely() {
  memory_.status().watches_memory_closely = true;
  ask(please_check_memory);
}

Verdict WorkerProcess::verdict_of(const Death& death) const {
  if (death.cause != Death::Cause::own || !WIFEXITED(death.wait_status)) return Verdict::failed;
  const Incident::Kind kind = status().incident.kind;
  return kind == Incident::Kind::discarded ? Verdict::discarded
         : kind == Incident::Kind::skipped ? Verdict::skipped
                                           : Verdict::failed;
}

void WorkerProcess::wait(Seconds longest) {
  WorkerProcess* const self = this;
  wait_for({&self, 1}, longest);
}

void WorkerProcess::wait_for(std::span<WorkerProcess* const> workers, Seconds longest) {
  std::vector<pollfd> files;
  for (const WorkerProcess* worker : workers) {
    const ByteChannel& channel = *worker->channel_;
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
  for (const std::string& notice : context_.reach.answer_workers()) context_.observer.notice(notice);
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
  ::kill(process_->id(), SIGXCPU);
  for (int waits = 0; waits < 100 && !process_->ended(); ++waits) std::this_thread::sleep_for(1ms);
  return process_->kill();
}

}  // namespace coppice::detail
