// coppice status: each property's traces, what they have cost, and its next budget.
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "runner/plan/formula.hpp"
#include "runner/plan/outlook.hpp"
#include "runner/plan/trace.hpp"
#include "runner/project/workspace.hpp"
#include "runner/report/json_report.hpp"
#include "runner/report/summary.hpp"
#include "runner/system/console.hpp"
#include "runner/system/json_fields.hpp"

namespace coppice::detail {
namespace {

struct PropertyStatus {
  PropertyKey key;
  std::optional<Budget> budget;  // Absent without the binary, which holds the settings.
  std::vector<KnownTrace> traces;
  std::vector<RunRecord> last_run;
};

std::optional<TestBinary> binary_of(const Workspace& workspace, const std::string& target) {
  try {
    return TestBinary::load(workspace.location_of(target).binary);
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::string examples_of(const Workspace& workspace, const std::string& target) {
  try {
    return workspace.examples_root_of(target);
  } catch (const Error&) {
    return {};
  }
}

std::vector<PropertyStatus> gather_statuses(Workspace& workspace) {
  const Store& store = workspace.store();
  const History history(workspace.repository(), workspace.revision());
  std::map<std::string, std::set<std::string>> targets;
  for (const PropertyKey& key : store.properties()) targets[key.target].insert(key.property);

  std::vector<PropertyStatus> statuses;
  for (auto& [target, names] : targets) {
    const std::optional<TestBinary> binary = binary_of(workspace, target);
    const std::string examples = examples_of(workspace, target);
    if (binary) {
      names.clear();
      for (const PropertyInfo& property : binary->properties) names.insert(property.name);
    }
    for (const std::string& name : names) {
      const PropertyKey key{target, name};
      std::vector<KnownTrace> traces = checked_in_traces(examples, key);
      add_stored_knowledge(traces, key, store, history, binary ? &*binary : nullptr);
      statuses.push_back(
          {key, binary ? std::optional(read_budget({}, binary->configured_for(name))) : std::nullopt,
           std::move(traces), store.runs().recent(key, 1)});
    }
  }
  return statuses;
}

Json known_trace_json(const KnownTrace& trace) {
  Json costs = Json::array();
  for (const TraceCost& cost : trace.costs) {
    costs.push(Json::object({{"commit", text_or_null(cost.revision.commit)},
                             {"seconds", cost.seconds},
                             {"executions", cost.executions},
                             {"reached", cost.reached}}));
  }
  return Json::object({{"frames", Json::array_of(trace.frames)},
                       {"example", text_or_null(trace.example_path)},
                       {"failure", text_or_null(short_id(trace.failure_hash))},
                       {"provisional", trace.provisional},
                       {"costs", costs}});
}

Json status_json(const PropertyStatus& status) {
  Json traces = Json::array();
  for (const KnownTrace& trace : status.traces) traces.push(known_trace_json(trace));
  return Json::object({{"name", status.key.property},
                       {"target", status.key.target},
                       {"next_budget_seconds",
                        status.budget ? Json(next_budget(*status.budget, status.traces).count()) : Json()},
                       {"traces", traces}});
}

std::string describe_next_budget(const PropertyStatus& status) {
  if (!status.budget) return "unknown until the target is built";
  const Budget& budget = *status.budget;
  if (budget.fixed) return format_duration(*budget.fixed) + " (fixed)";
  const Seconds next = next_budget(budget, status.traces);
  return concat(next == budget.floor ? "" : "about ", format_duration(next), " (auto, from ",
                format_duration(budget.floor), " to ", format_duration(budget.cap), ')',
                budget.is_auto() ? ", or more if it runs changed code" : "");
}

std::string describe_costs(const KnownTrace& trace) {
  if (trace.provisional) return "Provisional until a passing run reaches it.";
  const std::optional<TraceCost> median = median_cost(trace.costs);
  if (!median) return "No cost yet.";
  const TraceCost& last = trace.costs.front();
  return concat(
      "Last cost ", describe_cost(last), " at ", describe_revision(last.revision),
      trace.costs.size() > 1 ? concat("; median of ", trace.costs.size(), ": ", describe_cost(*median)) : "");
}

void print_status(const PropertyStatus& status) {
  print_line(concat(full_name(status.key), ": next budget ", describe_next_budget(status)));
  for (const RunRecord& run : status.last_run) {
    print_line(concat("  Last run: ", printable(run.status), " after ",
                      format_duration(Seconds(run.search_seconds)), " of search, at ",
                      describe_revision(run.revision)));
    if (const Json* reason = run.details.find("budget_reason"); reason != nullptr && reason->is_string())
      print_line(indent(printable(reason->text()), "    "));
  }
  for (const KnownTrace& trace : status.traces) {
    print_line(concat("  ", describe_frames(trace.frames), "\n    From ",
                      trace.is_checked_in() ? printable(trace.example_path)
                                            : "stored failure " + short_id(trace.failure_hash),
                      "\n    ", describe_costs(trace)));
  }
}

int show_statuses(const Arguments& arguments) {
  Workspace workspace(arguments);
  const std::vector<PropertyStatus> statuses = gather_statuses(workspace);
  if (arguments.has("--json")) {
    Json properties = Json::array();
    for (const PropertyStatus& status : statuses) properties.push(status_json(status));
    print_line(Json::object({{"properties", properties}}).pretty());
  } else if (statuses.empty()) {
    print_line("No property has run yet. Run `ctest`, then ask again.");
  } else {
    for (const PropertyStatus& status : statuses) print_status(status);
  }
  return exit_passed;
}

}  // namespace

Command status_command() {
  return {"status",
          "Show each property's traces, their costs and its next budget",
          {{"--json", "", "Print them as JSON"}},
          show_statuses};
}

}  // namespace coppice::detail
