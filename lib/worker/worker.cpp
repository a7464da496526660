#include "worker/worker.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/shm.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "base/error.hpp"
#include "base/text.hpp"
#include "coverage/modules.hpp"
#include "session/test_binary.hpp"
#include "tree/shape_table.hpp"
#include "worker/coverage_sources.hpp"
#include "worker/incident.hpp"
#include "worker/probe.hpp"
#include "worker/registry.hpp"
#include "worker/searcher.hpp"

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

Json modules_json() {
  Json json = Json::array();
  for (const LoadedModule& module : loaded_modules()) {
    for (const AddressRange& code : module.code)
      json.push(Json::array({module.path, module.load_bias, code.begin, code.end}));
  }
  return json;
}

void search(Subject& subject, Channel& channel, const CoverageSource* source, const Json& request) {
  subject.schedule_leak_checks(LeakChecks::in_batches);
  Searcher searcher(subject, channel, source, request);
  searcher.run();
  if (subject.check_leaks() == Verdict::failed) channel.send(message("failed"));
  channel.send(message("finished"));
}

void serve(Channel& channel) {
  const std::optional<Json> start = channel.receive();
  if (!start) return;
  if (start->at("protocol").as_int() != protocol_version)
    throw Error("the test binary was rebuilt with another release of Coppice; run again");
  channel.send(message(
      "modules", {{"modules", modules_json()}, {"sanitized", __sanitizer_set_death_callback != nullptr}}));
  const Property& property = property_named(start->at("property").text());
  const std::unique_ptr<CoverageSource> source = make_coverage_source(start->at("coverage"));
  trace_throws(true);
  run_setups();
  Subject subject(property, source.get(), start->at("memory_limit").as_uint());
  if (status->incident.kind != Incident::Kind::none) return;
  status->phase = Phase::idle;
  channel.send(message("ready", {{"modules", modules_json()},  // Set-up may have loaded more.
                                 {"key", shape_key(subject.arguments())},
                                 {"graph", find_graph(shape_key(subject.arguments()))->to_json()},
                                 {"arguments", Json::array_of(subject.arguments().names)}}));

  Probe probe(subject, channel);
  while (const std::optional<Json> request = channel.receive()) {
    const std::string& type = request->at("type").text();
    if (type == "run") probe.run(*request);
    if (type == "sample") probe.sample(*request);
    if (type == "search") search(subject, channel, source.get(), *request);
  }
  throw Error(concat("the code under test closed descriptor ", supervisor_socket,
                     ", by which Coppice talks to its worker; close only what the code has opened"));
}

}  // namespace

void serve_if_worker() {
  const char* link = std::getenv(worker_variable);
  int socket = -1;
  int memory_id = -1;
  if (link == nullptr || std::sscanf(link, "%d,%d", &socket, &memory_id) != 2) return;
  unsetenv(worker_variable);
  adopt_socket(socket);
  attach_shared_memory(memory_id);
  setvbuf(stdout, nullptr, _IONBF, 0);  // A crash must not swallow what the body printed.
  catch_deaths();
  Channel channel(supervisor_socket);
  try {
    serve(channel);
  } catch (...) {
    record_exception();
  }
  _exit(0);
}

}  // namespace coppice::detail
