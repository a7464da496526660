#include "runner/campaign/entrant.hpp"

#include <algorithm>

#include "runner/report/json_report.hpp"
#include "runner/report/summary.hpp"

namespace coppice::detail {

std::string Entrant::name() const { return full_name({binary->target(), property.name}); }

bool Entrant::add_progress(const SearchProgress& before, const SearchProgress& now) {
  total.elapsed += now.elapsed - before.elapsed;
  total.executions += now.executions - before.executions;
  core_time += jobs * (now.elapsed - before.elapsed);
  if (now.coverage <= total.coverage && now.corpus_size <= total.corpus_size) return false;
  total.coverage = std::max(total.coverage, now.coverage);
  total.corpus_size = std::max(total.corpus_size, now.corpus_size);
  progressed_at = core_time;
  return true;
}

bool Entrant::add_failure(const std::string& id, const std::string& identity) {
  status = std::max(status, RunStatus::failed);
  return identities.insert(identity).second && ids.insert(id).second;
}

// Every turn replays the failures of those before it, so the first report of each is the one to keep.
void Entrant::add_report(Json turn_report, RunStatus turn_status) {
  status = std::max(status, turn_status);
  std::vector<Json> failures;
  if (!report.is_null()) {
    failures = report.at("failures").items();
    for (const char* count : {"discarded", "known_hits"})
      turn_report.set(count, report.at(count).as_uint() + turn_report.at(count).as_uint());
  }
  for (const Json& failure : turn_report.at("failures").items()) {
    const auto is_same = [&](const Json& other) { return other.at("id") == failure.at("id"); };
    if (ids.contains(failure.at("id").text()) && std::ranges::none_of(failures, is_same))
      failures.push_back(failure);
  }
  report = std::move(turn_report.set("failures", Json::array(std::move(failures))));
}

Json campaign_json(const std::vector<Entrant>& entrants) {
  Json properties = Json::array();
  for (const Entrant& entrant : entrants) {
    if (entrant.turns == 0) continue;
    Json report = entrant.report;
    if (report.is_null()) {
      PropertyRun lost;
      lost.target = entrant.binary->target();
      lost.property = entrant.property;
      report = json_report({lost}).at("properties").items().front();
    }
    properties.push(report.set("status", status_name(entrant.status))
                        .set("executions", entrant.total.executions)
                        .set("search_seconds", entrant.total.elapsed.count())
                        .set("core_seconds", entrant.core_time.count())
                        .set("coverage_points", entrant.total.coverage)
                        .set("turns", entrant.turns));
  }
  return Json::object({{"properties", properties}});
}

}  // namespace coppice::detail
