// coppice doctor: what this machine, this repository and its test binaries support.
#include "base/error.hpp"
#include "coverage/source_kinds.hpp"
#include "runner/commands/store_counts.hpp"
#include "runner/plan/coverage_choice.hpp"
#include "runner/project/builds.hpp"
#include "runner/project/workspace.hpp"
#include "runner/system/console.hpp"

namespace coppice::detail {
namespace {

void print_finding(std::string_view subject, std::string_view finding) {
  print_line(printable(concat("  ", subject, ": ", finding)));
}

void examine_machine() {
  print_line("This machine");
  print_finding("pc-guard", "available, for code that the build compiles");
  for (const SourceKind& kind : source_kinds()) {
    const std::optional<std::string> reason = kind.unavailable();
    print_finding(kind.name, reason ? "unavailable: " + *reason : "available");
  }
  print_finding("gdb", !path_of_program("gdb").empty()
                           ? "found"
                           : "missing. Install it to use `coppice replay --debug`.");
}

std::string describe_base(const std::optional<Base>& base) {
  if (!base) return "unknown, so no search is aimed at a change. Set COPPICE_BASE to the target branch.";
  const std::string named = concat(base->branch, ", from ", base->origin);
  if (!base->merge_base.empty()) return named;
  return named +
         ". This clone shares no commit with it, so no search is aimed. Fetch that branch and its history.";
}

std::string describe_database(Workspace& workspace) {
  try {
    if (!workspace.has_database()) return "none yet";
    const Store& store = workspace.store();
    return concat(store.path(), store.is_read_only() ? " is read-only, and" : "", " holds ",
                  describe_contents(store));
  } catch (const Error& error) {
    return error.what();
  }
}

void examine_repository(Workspace& workspace) {
  print_line("This repository");
  const Repository& repository = workspace.repository();
  if (repository.is_open()) {
    print_finding("git", repository.work_dir());
    print_finding("base", describe_base(repository.base()));
  } else if (repository.problem().empty()) {
    print_finding("git", "no repository, so failures have no history and the database is in the build tree");
  } else {
    print_finding("git", repository.problem());
  }
  print_finding("database", describe_database(workspace));
}

void examine_binary(const TestBinary& binary) {
  try {
    SessionOptions options;
    const CoverageChoice choice =
        choose_coverage(binary.settings.get("coverage", "auto"), binary, options, true);
    print_finding(binary.target(), concat("coverage ", choice.kind));
    for (const std::string& note : choice.notes) print_line("    " + note);
    for (const std::string& warning : choice.warnings) print_line("    warning: " + warning);
  } catch (const Error& error) {
    print_finding(binary.target(), error.what());
  }
}

// It only reports, so nothing that it finds is an error.
int examine_all(const Arguments& arguments) {
  Workspace workspace(arguments);
  examine_machine();
  examine_repository(workspace);
  const TestBinaries found = load_test_binaries(workspace.builds_root());
  const bool is_empty = found.binaries.empty() && found.problems.empty();
  print_line(is_empty ? "No test binary was found. Run this in a build tree to check its tests."
                      : "Test binaries");
  for (const TestBinary& binary : found.binaries) examine_binary(binary);
  for (const std::string& problem : found.problems) print_line("  " + problem);
  return exit_passed;
}

}  // namespace

Command doctor_command() {
  return {"doctor", "Report what this machine and this repository support", {}, examine_all};
}

}  // namespace coppice::detail
