// coppice report: the database as a page to read in a browser.
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "runner/html/page.hpp"
#include "runner/system/console.hpp"

namespace coppice::detail {
namespace {

int write_html_report(const Arguments& arguments) {
  const std::string folder = *arguments.get("dir");
  if (folder.empty()) throw Error("the folder's name is empty; give one, such as `coppice report out`");
  Workspace workspace(arguments);
  const std::string path = concat(folder, folder.ends_with('/') ? "" : "/", "index.html");
  std::vector<std::string> problems;
  const CoverageRequest request{test_binaries_of(workspace, problems), {}, true};
  write_file_atomically(path, report_page(workspace, measure_coverage(request, arguments)));
  print_line(concat("Wrote ", printable(path)));
  return exit_passed;
}

}  // namespace

Command report_command() {
  return {"report",
          "Write an HTML page of failures, changed lines, searches and coverage",
          {{"dir", "", "The folder to put index.html in", Parameter::Count::required}},
          write_html_report};
}

}  // namespace coppice::detail
