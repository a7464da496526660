// The fields are a contract; docs/command-line.md lists them.
#include "runner/report/json_report.hpp"

#include "base/error.hpp"
#include "base/failure_id.hpp"
#include "runner/system/command.hpp"
#include "runner/system/console.hpp"
#include "runner/system/json_fields.hpp"
#include "runner/system/system.hpp"
#include "search/names.hpp"

namespace coppice::detail {
namespace {

Json frame_json(const Frame& frame) {
  return Json::object({{"function", frame.function}, {"file", frame.file}, {"line", frame.line}});
}

Json place_json(const Frame& frame) { return concat(frame.file, ':', frame.line); }

Json failure_json(const Failure& failure) {
  constexpr const char* sources[] = {"search", "example", "database"};
  return Json::object({{"id", short_id(failure.hash)},
                       {"kind", failure.kind},
                       {"input", failure.input},
                       {"message", failure.message},
                       {"location", text_or_null(failure.location())},
                       {"stack", array_from(failure.stack, frame_json)},
                       {"source", sources[static_cast<std::size_t>(failure.source)]},
                       {"example", text_or_null(failure.example_path)},
                       {"origin", text_or_null(failure.origin)},
                       {"known", failure.known},
                       {"unlike_known", text_or_null(failure.unlike_known)},
                       {"saved", failure.saved},
                       {"unshrunk_input", failure.unshrunk.value_or(failure.input)},
                       {"free", Json::array_of(failure.explanation.free)},
                       {"suspects", array_from(failure.explanation.suspects, place_json)},
                       {"found_after_executions", failure.found_after_executions},
                       {"found_after_seconds", failure.found_after.count()},
                       {"shrink_executions", failure.shrink_executions}});
}

Json techniques_json(const SearchResult& search) {
  std::map<std::string, TechniqueCount> counts = search.techniques;
  for (const std::string& name : technique_names()) counts.try_emplace(name);
  Json techniques = Json::object();
  for (const auto& [name, count] : counts) {
    techniques.set(name, Json::object({{"uses", count.uses}, {"finds", count.finds}}));
  }
  return techniques;
}

Json messages_json(const PropertyRun& run, Message::Level level) {
  Json texts = Json::array();
  for (const Message& message : run.messages) {
    if (message.level == level) texts.push(message.text);
  }
  return texts;
}

Json property_json(const PropertyRun& run) {
  const SearchResult& search = run.search;
  return Json::object({{"name", run.property.name},
                       {"target", run.target},
                       {"status", status_name(run.status)},
                       {"interrupted", run.interrupted},
                       {"skip_reason", text_or_null(run.skip_reason)},
                       {"seed", run.seed},
                       {"coverage", run.coverage_kind},
                       {"coverage_points", search.coverage},
                       {"corpus_size", search.corpus_size},
                       {"budget_seconds", seconds_or_null(run.budget)},
                       {"budget_reason", text_or_null(run.budget_reason)},
                       {"replayed", run.replayed},
                       {"corpus_replayed", search.corpus_run},
                       {"replay_seconds", run.replay_time.count()},
                       {"executions", search.executions},
                       {"exhaustive", search.is_exhaustive},
                       {"discarded", search.discarded},
                       {"known_hits", search.known_hits},
                       {"search_seconds", search.elapsed.count()},
                       {"failures", array_from(run.failures, failure_json)},
                       {"known_failures", array_from(run.known_failures, failure_json)},
                       {"stale", Json::array_of(run.stale)},
                       {"traces", array_from(run.traces, trace_json)},
                       {"labels", labels_json(search)},
                       {"targets", object_from(search.targets)},
                       {"keyframes", object_from(search.keyframes)},
                       {"changes", run.changes},
                       {"derived_keyframes", run.derived_keyframes},
                       {"techniques", techniques_json(search)},
                       {"notes", messages_json(run, Message::Level::note)},
                       {"warnings", messages_json(run, Message::Level::warning)},
                       {"errors", messages_json(run, Message::Level::error)}});
}

}  // namespace

Json json_report(const std::vector<PropertyRun>& runs) {
  return Json::object({{"properties", array_from(runs, property_json)}});
}

int with_json_report(const std::optional<std::string>& path, const std::function<int(Json&)>& command) {
  Json report = json_report({});
  int status = exit_error;
  try {
    status = command(report);
  } catch (const Error& error) {
    print_error(error.what());
    report.set("error", error.what());
  }
  if (path == "-") {
    print_line(report.pretty());
  } else if (path) {
    write_plain_file(*path, report.pretty() + '\n');
  }
  return status;
}

}  // namespace coppice::detail
