#include "session/search_reports.hpp"

#include <cstring>

#include "protocol/channel.hpp"

namespace coppice::detail {
namespace {

void add_trace(TraceProgress& trace, const Json& json, std::uint64_t executions_before,
               Clock::time_point start) {
  if (const std::size_t frames = json.at("frames").as_uint(); frames > trace.frames_reached) {
    trace.frames_reached = frames;
    trace.closest = unpack(json.at("closest"));
  }
  if (json.at("time").is_null()) return;
  const Seconds after = Clock::time_point(Clock::duration(json.at("time").as_int())) - start;
  if (trace.reached_after && *trace.reached_after <= after) return;
  trace.reached_after = after;
  trace.reached_after_executions = executions_before + json.at("executions").as_uint();
}

template <class Add>
void for_rows(const Json& report, const char* key, const Add& add) {
  for (const Json& row : report.at(key).items()) add(row.items()[0].text(), row.items());
}

}  // namespace

Json search_request(const SearchPlan& plan, const SessionOptions& options, const Assignment& assignment) {
  Json traces = Json::array();
  for (const Trace& trace : plan.traces) traces.push(Json::array_of(trace));
  Json aim = Json::array();
  for (const AimPoint& aimed : plan.aim)
    aim.push(Json::array({aimed.point.module, aimed.point.address, aimed.changed}));
  Json stored_sizes = Json::array();
  for (const std::string& tree : assignment.stored) stored_sizes.push(tree.size());
  return message("search", {{"seed", assignment.seed},
                            {"runs", assignment.runs},
                            {"budget", plan.budget ? Json(plan.budget->count()) : Json()},
                            {"stored_sizes", std::move(stored_sizes)},
                            {"example_count", assignment.example_count},
                            {"expects_failures", assignment.expects_failures},
                            {"traces", traces},
                            {"until_traces_reached", plan.until_traces_reached},
                            {"aim", aim},
                            {"dictionary", pack_all(plan.dictionary)},
                            {"strategy", options.strategy},
                            {"without", Json::array_of(options.without)},
                            {"compiler_coverage", options.compiler_coverage}});
}

std::vector<CorpusInput> entries_in(const Json& report) {
  std::vector<CorpusInput> entries;
  for (const Json& entry : report.at("entries").items()) {
    const std::string packed = unpack(entry.items()[1]);
    std::vector<std::uint32_t> features(packed.size() / sizeof(std::uint32_t));
    if (!features.empty())
      std::memcpy(features.data(), packed.data(), features.size() * sizeof(std::uint32_t));
    entries.push_back({unpack(entry.items()[0]), std::move(features)});
  }
  return entries;
}

void add_report(SearchResult& result, const Json& report, std::uint64_t executions_before,
                Clock::time_point start) {
  using Row = const std::vector<Json>&;
  for (std::size_t i = 0; i < result.traces.size(); ++i)
    add_trace(result.traces[i], report.at("traces").items().at(i), executions_before, start);
  for (const Json& row : report.at("aim").items())
    result.aim_runs.at(row.items()[0].as_uint()) += row.items()[1].as_uint();
  for_rows(report, "keyframes",
           [&](const std::string& name, Row row) { result.keyframes[name] += row[1].as_uint(); });
  for_rows(report, "discards",
           [&](const std::string& name, Row row) { result.discards[name] += row[1].as_uint(); });
  for_rows(report, "labels", [&](const std::string& name, Row row) {
    result.labels[name].executions += row[1].as_uint();
    result.labels[name].required_share = row[2].as_double();
  });
  for_rows(report, "targets", [&](const std::string& name, Row row) {
    double& best = result.targets.try_emplace(name, row[1].as_double()).first->second;
    best = std::max(best, row[1].as_double());
  });
  for_rows(report, "techniques", [&](const std::string& name, Row row) {
    result.techniques[name].uses += row[1].as_uint();
    result.techniques[name].finds += row[2].as_uint();
  });
}

}  // namespace coppice::detail
