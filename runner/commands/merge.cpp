// coppice merge: adds other databases to this one.
#include "runner/commands/store_counts.hpp"
#include "runner/project/workspace.hpp"
#include "runner/system/console.hpp"

namespace coppice::detail {
namespace {

int merge_databases(const Arguments& arguments) {
  Workspace workspace(arguments);
  Store& store = workspace.store_for_adding();
  const std::vector<std::string> paths = arguments.all("database");
  std::size_t merged = 0;
  for (const std::string& path : paths) {
    try {
      store.merge(path);
      ++merged;
    } catch (const Error& error) {
      print_error(error.what());  // One damaged shard must not cost the failures of the others.
    }
  }
  print_line(concat("Merged ", plural(merged, "database"), ". ", printable(store.path()), " now holds ",
                    describe_contents(store), '.'));
  return merged == paths.size() ? exit_passed : exit_error;
}

}  // namespace

Command merge_command() {
  return {"merge",
          "Add other databases or exports to this one",
          {{"database", "", "The files to add, in any order", Parameter::Count::at_least_one}},
          merge_databases};
}

}  // namespace coppice::detail
