#include "worker/worker.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/shm.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "base/error.hpp"
#include "base/exit_status.hpp"
#include "base/text.hpp"
#include "coppice/detail/scopes.hpp"
#include "coverage/modules.hpp"
#include "coverage/reach_table.hpp"
#include "protocol/shapes.hpp"
#include "session/test_binary.hpp"
#include "tree/encoding.hpp"
#include "value/seeds.hpp"
#include "worker/coverage_sources.hpp"
#include "worker/hooks.hpp"
#include "worker/incident.hpp"
#include "worker/opened_libraries.hpp"
#include "worker/registry.hpp"
#include "worker/serving.hpp"

extern "C" [[gnu::weak]] void __sanitizer_set_death_callback(void (*)());

namespace coppice::detail {
namespace {

// Clear of the descriptors that code under test closes or writes to by mistake.
constexpr int least_socket_number = 200;

int supervisor_socket = -1;

void adopt_socket(int inherited) {
  const int moved = fcntl(inherited, F_DUPFD_CLOEXEC, least_socket_number);
  supervisor_socket = moved >= 0 ? moved : inherited;
  if (moved >= 0) close(inherited);
  fcntl(supervisor_socket, F_SETFD, FD_CLOEXEC);
  // A child of the body has nothing to tell. The number stays taken, as the channel still has it.
  pthread_atfork(nullptr, nullptr, [] {
    const int null = open("/dev/null", O_RDWR | O_CLOEXEC);
    dup3(null, supervisor_socket, O_CLOEXEC);
    close(null);
  });
}

void attach_shared_memory(int id) {
  auto* memory = static_cast<std::byte*>(shmat(id, nullptr, 0));
  if (reinterpret_cast<std::intptr_t>(memory) == -1) {
    std::perror("coppice: cannot attach the supervisor's shared memory");
    _exit(2);
  }
  status = reinterpret_cast<Status*>(memory);
  status->heap_address = reinterpret_cast<std::uintptr_t>(memory + heap_offset);
  place_heap({memory + heap_offset, heap_bytes});
}

std::vector<CodeRange> loaded_code() {
  std::vector<CodeRange> ranges;
  for (const LoadedModule& module : loaded_modules()) {
    for (const AddressRange& code : module.code)
      ranges.push_back({module.path, module.load_bias, code.begin, code.end});
  }
  return ranges;
}

std::vector<std::string> encoded_seeds(const Subject& subject) {
  const ScratchScope scratch;
  std::vector<std::string> seeds;
  for (const Node& tree : seed_trees(subject.arguments()))
    seeds.push_back(encode_tree(tree, subject.shape()));
  return seeds;
}

void serve_until_quit(Worker worker) {
  while (!worker.quits) {
    const std::optional<Request> request = worker.channel.receive();
    if (!request) {
      throw Error(concat("the code under test closed descriptor ", supervisor_socket,
                         ", by which Coppice talks to its worker; close only what the code has opened"));
    }
    std::visit(
        [&](const auto& message) {
          if constexpr (requires { message.serve(worker); }) message.serve(worker);
        },
        *request);
  }
}

void live(ToSupervisor& channel, const message::Start& start) {
  channel.send(message::Started{loaded_code(), __sanitizer_set_death_callback != nullptr});
  const Property& property = property_named(start.property);
  // It is never destroyed, since the code that it watches runs on in destructors.
  CoverageSource* source = make_coverage_source(start.coverage).release();
  trace_throws(true);
  run_setups();
  Subject subject(property, source, start.memory_limit);
  std::vector<std::string> seeds = encoded_seeds(subject);
  if (status->incident.kind != Incident::Kind::none) return;
  status->phase = Phase::idle;
  channel.send(message::Ready{loaded_code(), used_shape_of(shape_key(subject.arguments())),
                              subject.arguments().names, std::move(seeds)});
  serve_until_quit({subject, channel, source});
  // A search has silenced standard output, where a failing teardown may explain itself.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  trace_throws(true);
  subject.guard(nothing, [] {
    status->phase = Phase::ending;
    run_teardowns();
  });
  status->phase = Phase::ending;
}

}  // namespace

void message::Quit::serve(Worker& worker) { worker.quits = true; }

bool serve_if_worker() {
  const char* link = std::getenv(worker_variable);
  int socket = -1;
  int memory_id = -1;
  int version = 0;
  if (link == nullptr || std::sscanf(link, "%d,%d,%d", &socket, &memory_id, &version) < 2) return false;
  if (version != protocol_version) {
    std::fputs("the test binary was rebuilt with another release of Coppice; run again\n", stderr);
    _exit(exit_error);
  }
  const EngineScope scope;
  unsetenv(worker_variable);
  unsetenv(reach_variable);
  notice_opened_libraries();
  adopt_socket(socket);
  attach_shared_memory(memory_id);
  setvbuf(stdout, nullptr, _IONBF, 0);  // A crash must not swallow what the body printed.
  catch_deaths();
  // It closes only with the process, which tells the supervisor when to look for the exit status.
  static auto* const channel = new ToSupervisor(supervisor_socket);
  try {
    if (const std::optional<Request> start = channel->receive())
      live(*channel, std::get<message::Start>(*start));
  } catch (...) {
    record_exception();
  }
  end_if_forked();
  allow_exit();
  return true;
}

}  // namespace coppice::detail
