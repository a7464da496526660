// coppice list: the stored failures, and their states at the present commit.
#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "runner/project/workspace.hpp"
#include "runner/report/json_report.hpp"
#include "runner/report/summary.hpp"
#include "runner/system/console.hpp"
#include "runner/system/json_fields.hpp"

namespace coppice::detail {
namespace {

Json commit_json(const std::optional<Revision>& revision) {
  return revision ? text_or_null(revision->commit) : Json();
}

Json listed_json(Workspace& workspace, const Failure& failure) {
  const FailureHistory history = workspace.history_of(failure);
  const std::optional<OnBase> standing = workspace.standing_of(failure, history);
  Json aliases = Json::array();
  for (const std::string& alias : failure.aliases) aliases.push(short_id(alias));
  return Json::object({{"id", short_id(failure.hash)},
                       {"target", failure.key.target},
                       {"property", failure.key.property},
                       {"kind", failure.kind},
                       {"input", failure.input},
                       {"state", state_name(history.state)},
                       {"message", failure.message},
                       {"location", text_or_null(failure.location())},
                       {"first_commit", commit_json(history.first_failed.value_or(failure.found_in))},
                       {"last_passed_commit", commit_json(history.last_passed)},
                       {"fixed_commit", commit_json(history.fixed_in)},
                       {"branch", text_or_null(failure.found_in.branch)},
                       {"failed_here", history.failed_here},
                       {"new", standing ? Json(is_new(*standing)) : Json()},
                       {"aliases", aliases}});
}

int list_failures(const Arguments& arguments) {
  Workspace workspace(arguments);
  const std::vector<Failure> failures = workspace.store().failures().all();
  if (arguments.has("--json")) {
    Json listed = Json::array();
    for (const Failure& failure : failures) listed.push(listed_json(workspace, failure));
    print_line(Json::object({{"failures", listed}}).pretty());
  } else if (failures.empty()) {
    print_line("No failures are stored.");
  } else {
    std::vector<std::vector<std::string>> rows{{"ID", "STATE", "KIND", "PROPERTY", "INPUT"}};
    for (const Failure& failure : failures) {
      rows.push_back({short_id(failure.hash), state_name(workspace.history_of(failure).state),
                      excerpt(failure.kind), full_name(failure.key), excerpt(failure.input.compact())});
    }
    print_table(rows);
  }
  return exit_passed;
}

}  // namespace

Command list_command() {
  return {"list", "List the stored failures", {{"--json", "", "Print them as JSON"}}, list_failures};
}

}  // namespace coppice::detail
