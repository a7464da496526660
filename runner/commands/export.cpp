// coppice export: the database as one file, for a cache or an artefact.
#include "runner/commands/store_counts.hpp"
#include "runner/project/workspace.hpp"
#include "runner/system/console.hpp"

namespace coppice::detail {
namespace {

int export_database(const Arguments& arguments) {
  Workspace workspace(arguments);
  const std::string path = *arguments.get("file");
  workspace.store().export_to(path);
  print_line(concat("Exported ", describe_contents(workspace.store()), " to ", printable(path), '.'));
  return exit_passed;
}

}  // namespace

Command export_command() {
  return {"export",
          "Copy the database to one consistent file",
          {{"file", "", "Where to write it", Parameter::Count::required}},
          export_database};
}

}  // namespace coppice::detail
