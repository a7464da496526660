// coppice show: one stored failure, with its history.
#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "runner/project/milestones.hpp"
#include "runner/report/summary.hpp"
#include "runner/report/text_report.hpp"
#include "runner/system/console.hpp"

namespace coppice::detail {
namespace {

int show_failure(const Arguments& arguments) {
  Workspace workspace(arguments);
  const Failure failure = workspace.failure(*arguments.get("id"));
  const FailureHistory history = workspace.history_of(failure);
  print_line(concat("Failure ", short_id(failure.hash), " of ", full_name(failure.key), " (",
                    printable(failure.kind), ") is ", state_name(history.state), '.'));
  std::vector<std::vector<std::string>> rows;
  for (const Milestone& milestone : milestones_of(workspace, failure, history)) {
    rows.push_back({concat("  ", milestone.event, ':'), milestone.description});
  }
  print_table(rows);
  print_line('\n' + describe_failure(failure));
  if (failure.unshrunk) print_line("\nBefore shrinking: " + printable(failure.unshrunk->compact()));
  if (const auto trace = workspace.store().traces().of_failure(failure)) {
    print_line(concat("\nTrace (", trace->confirmed ? "confirmed" : "provisional",
                      "): ", printable(join(trace->frames, ", "))));
  }
  print_line('\n' + stored_failure_commands(failure.hash, workspace.database_flags()));
  return exit_passed;
}

}  // namespace

Command show_command() {
  return {"show",
          "Show a stored failure and its history",
          {{"id", "", "A failure's ID, or the start of one", Parameter::Count::required}},
          show_failure};
}

}  // namespace coppice::detail
