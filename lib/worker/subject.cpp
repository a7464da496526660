#include "worker/subject.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include "base/text.hpp"
#include "coppice/check.hpp"
#include "coppice/steering.hpp"
#include "coverage/callbacks.hpp"
#include "coverage/comparisons.hpp"
#include "coverage/hits.hpp"
#include "coverage/signals.hpp"
#include "protocol/memory_use.hpp"
#include "tree/shape_table.hpp"
#include "value/arguments.hpp"
#include "worker/incident.hpp"

namespace coppice::detail {
namespace {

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
  return !had_incident_                      ? Verdict::passed
         : kind == Incident::Kind::discarded ? Verdict::discarded
                                             : Verdict::failed;
}

Verdict Subject::execute(const Node& tree) {
  start_run(tree);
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
  if ((status->attention.load(std::memory_order_relaxed) & please_check_memory) != 0) [[unlikely]]
    check_memory();
  if (leaks_.available()) {
    status->phase.store(Phase::idle, std::memory_order_relaxed);  // The check's time is not the input's.
    leaks_.end(tree);
  }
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
  if (!status->watches_memory_closely) status->attention.fetch_and(~please_check_memory);
  // Memory grows only by page faults, and counting them is far cheaper than measuring it.
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  if (std::exchange(page_faults_, usage.ru_minflt) == usage.ru_minflt) return;
  if (memory_use(getpid()).peak > memory_ceiling_) record_incident(Incident::Kind::memory);
}

void enter_body() {
  hits.clear();
  restart_edges();
  comparisons.watching = watch_in_body;
  signals().listening = true;
  status->phase.store(Phase::body, std::memory_order_relaxed);
  if (coverage_source != nullptr) coverage_source->begin();
}

void leave_body() {
  if (!std::exchange(signals().listening, false)) return;
  if (coverage_source != nullptr) coverage_source->end();
  comparisons.watching = Comparisons::nothing_more;
  body_slots = hits.touched().size();
}

void forget_body_coverage() { body_slots = 0; }

void fail_check(std::string_view expression, std::string_view values, Site site) {
  const std::string shown = values.empty() || values == expression ? "" : concat("\n", indent(values, "  "));
  record_incident(Incident::Kind::check, concat("COPPICE_CHECK(", expression, ") failed", shown), site);
  throw CheckFailed{};
}

void discard_input(const char* condition, Site site) {
  record_incident(Incident::Kind::discarded, condition, site);
  throw Discarded{condition, site};
}

bool notes_wanted() { return on_note != nullptr; }
void add_note(std::string_view expression, std::string_view value) { on_note(expression, value); }

}  // namespace coppice::detail
