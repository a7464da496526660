#include "worker/subject.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include "base/text.hpp"
#include "coppice/check.hpp"
#include "coppice/steering.hpp"
#include "coverage/callbacks.hpp"
#include "coverage/comparisons.hpp"
#include "coverage/point_table.hpp"
#include "coverage/signals.hpp"
#include "protocol/memory_use.hpp"
#include "tree/shape_table.hpp"
#include "value/arguments.hpp"
#include "value/lending.hpp"
#include "value/stream.hpp"
#include "worker/frameworks.hpp"
#include "worker/incident.hpp"
#include "worker/opened_libraries.hpp"

namespace coppice::detail {
namespace {

constexpr unsigned seconds_to_await_death = 5;

CoverageSource* coverage_source = nullptr;
std::uint8_t watch_in_body = Comparisons::nothing_more;
std::size_t body_slots = SIZE_MAX;  // How many slots the body touched, once it has ended.

}  // namespace

std::function<void(std::string_view, std::string_view)> on_note;

Subject::Subject(const Property& property, CoverageSource* source, std::uint64_t memory_limit)
    : property_(property), leaks_(memory_limit != 0 ? memory_limit : UINT64_MAX) {
  define_record(*arguments_, Style::plain);
  generators_ = property.make_generators(*arguments_);
  shape_ = &shape_of(*arguments_);
  pin_shape(shape_key(*arguments_));
  require_sources_at_top(*arguments_);
  coverage_source = source;
  memory_ceiling_ = memory_use(getpid()).peak + memory_limit;
  start_marking();
  unblock_fatal_signals();
}

// An incident that a background thread had since the last run stands.
inline void Subject::start_run(const Node& tree) {
  status->input = tree;
  if (had_incident_) status->incident.kind.store(Incident::Kind::none, std::memory_order_relaxed);
  advance(status->runs);
  status->phase.store(Phase::building, std::memory_order_release);
}

inline Verdict Subject::end_run() {
  status->phase.store(Phase::idle, std::memory_order_relaxed);
  const Incident::Kind kind = status->incident.kind.load(std::memory_order_acquire);
  had_incident_ = kind != Incident::Kind::none;
  // Another thread is ending the process, and only how it ends says what went wrong.
  if (kind >= Incident::Kind::signal && kind <= Incident::Kind::exit) [[unlikely]]
    sleep(seconds_to_await_death);
  return !had_incident_                      ? Verdict::passed
         : kind == Incident::Kind::discarded ? Verdict::discarded
         : kind == Incident::Kind::skipped   ? Verdict::skipped
                                             : Verdict::failed;
}

// Returns whether it takes a second run to tell if the input leaks memory.
inline bool Subject::run_body(const Node& tree) {
  signals().start_execution();
  watch_in_body = std::exchange(comparisons.watching, Comparisons::nothing_more);
  body_slots = 0;
  if (leaks_.available()) leaks_.begin();
  try {
    property_.execute(generators_, tree.items);
  } catch (...) {
    leave_body();
    record_exception();
  }
  comparisons.watching = Comparisons::nothing_more;
  recall_lent();
  if ((status->attention.load(std::memory_order_relaxed) & please_check_memory) != 0) [[unlikely]]
    check_memory();
  status->phase.store(Phase::idle, std::memory_order_relaxed);  // A leak check's time is not the input's.
  return leaks_.available() && leaks_.end(tree);
}

// Nobody hears of this run, and it is not counted.
void Subject::repeat(const Node& tree) {
  BuildWitness deaf;
  const Override<BuildWitness*> unwitnessed(building.witness, building.witness != nullptr ? &deaf : nullptr);
  const Override<decltype(on_note)> unnoted(on_note, nullptr);
  const Override<decltype(Signals::on_keyframe)> untold(signals().on_keyframe, nullptr);
  const Override<bool> uncounted(signals().counts, false);
  rewind_streams();
  advance(status->runs);
  status->phase.store(Phase::building, std::memory_order_release);
  run_body(tree);
}

Verdict Subject::execute(const Node& tree) {
  start_run(tree);
  if (run_body(tree)) [[unlikely]]
    repeat(tree);
  if (descriptors_.is_due() ||
      status->incident.kind.load(std::memory_order_relaxed) > Incident::Kind::discarded) [[unlikely]]
    descriptors_.check([&] { repeat(tree); });
  hits.keep_first(body_slots);
  return end_run();
}

Verdict Subject::guard(const Node& tree, const std::function<void()>& work) {
  start_run(tree);
  try {
    work();
  } catch (...) {
    record_exception();
  }
  recall_lent();
  return end_run();
}

Verdict Subject::check_leaks() {
  return guard(nothing, [&] {
    status->phase.store(Phase::idle, std::memory_order_relaxed);
    leaks_.check_suspects();
  });
}

// Records an incident if the process has ever been over the limit.
void Subject::check_memory() {
  end_if_forked();
  unblock_fatal_signals();
  if (!status->watches_memory_closely) status->attention.fetch_and(~please_check_memory);
  // Memory grows only by page faults, and counting them is far cheaper than measuring it.
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  if (std::exchange(page_faults_, usage.ru_minflt) == usage.ru_minflt) return;
  if (memory_use(getpid()).peak > memory_ceiling_) record_incident(Incident::Kind::memory);
}

void enter_body() {
  tidy_frameworks_if_due(notes_wanted());
  hits.clear();
  restart_edges();
  comparisons.watching = watch_in_body | comparisons.in_every_body;
  signals().listening = true;
  status->phase.store(Phase::body, std::memory_order_relaxed);
  begin_in_opened_libraries();
  if (coverage_source != nullptr) coverage_source->begin();
  put_in_charge(InCharge::user);
}

void leave_body() {
  put_in_charge(InCharge::engine);
  if (!std::exchange(signals().listening, false)) return;
  if (coverage_source != nullptr) coverage_source->end();
  end_in_opened_libraries();
  comparisons.watching = Comparisons::nothing_more;
  body_slots = hits.touched().size();
}

void forget_body_coverage() { body_slots = 0; }

// The failure stands even if a value cannot be shown.
void fail_check(std::string_view expression, const void* result, std::string (*show_values)(const void*),
                Site site) {
  const EngineScope scope;
  if (record_incident(Incident::Kind::check, expression, site)) {
    const std::string failed = concat("COPPICE_CHECK(", expression, ") failed");
    status->incident.message.assign(failed);
    const std::string values = show_values(result);
    if (!values.empty() && values != expression)
      status->incident.message.assign(concat(failed, '\n', indent(values, "  ")));
  }
  throw CheckFailed{};
}

void discard_input(const char* condition, Site site) {
  record_incident(Incident::Kind::discarded, condition, site);
  throw Discarded{condition, site};
}

bool notes_wanted() { return on_note != nullptr; }
void add_note(std::string_view expression, std::string_view value) {
  const EngineScope scope;
  on_note(expression, value);
}

}  // namespace coppice::detail
