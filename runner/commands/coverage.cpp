// coppice coverage: what the stored inputs reach, and what stands in their way.
#include "base/error.hpp"
#include "base/text.hpp"
#include "runner/plan/options.hpp"
#include "runner/report/coverage_report.hpp"
#include "runner/system/console.hpp"

namespace coppice::detail {
namespace {

std::vector<TestBinary> binaries_to_cover(const Arguments& arguments) {
  std::vector<TestBinary> binaries;
  for (const std::string& path : arguments.all("test-binary")) binaries.push_back(TestBinary::load(path));
  if (!binaries.empty()) return binaries;
  Workspace workspace(arguments);
  std::vector<std::string> problems;
  binaries = test_binaries_of(workspace, problems);
  for (const std::string& problem : problems) print_warning(problem);
  if (binaries.empty())
    throw Error(concat("no test binary is built under ", printable(workspace.builds_root()),
                       "; build one, or name it"));
  return binaries;
}

int show_coverage(const Arguments& arguments) {
  const CoverageRequest request{binaries_to_cover(arguments), arguments.get("--property")};
  catch_interrupts();
  const SourceCoverage coverage = measure_coverage(request, arguments);
  if (interrupted()) return exit_interrupted;
  for (const std::string& problem : coverage.problems) print_warning(problem);
  if (coverage.files.empty()) throw Error("no line of your code could be measured");
  print_coverage(coverage);
  if (const auto path = arguments.get("--lcov")) write_plain_file(*path, coverage_lcov(coverage));
  if (const auto path = arguments.get("--json"))
    write_plain_file(*path, coverage_json(coverage).pretty() + '\n');
  return exit_passed;
}

}  // namespace

Command coverage_command() {
  std::vector<Parameter> parameters{
      {"test-binary", "", "Programs made by add_property_test; all of the build unless given",
       Parameter::Count::any},
      {"--property", "NAME", "Only this property"},
      {"--lcov", "FILE", "Write a tracefile for genhtml or a coverage service"},
      {"--json", "FILE", "Write the results here too"}};
  for (Parameter& limit : limit_parameters()) parameters.push_back(std::move(limit));
  return {"coverage", "Show the lines that the stored inputs reach, and the branches that stop them",
          parameters, show_coverage};
}

}  // namespace coppice::detail
