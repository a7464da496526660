// coppice rename: makes examples and stored failures follow a target, a property or a key to its new name.
#include <filesystem>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "corpus/promotion.hpp"
#include "runner/project/workspace.hpp"
#include "runner/system/console.hpp"
#include "runner/system/system.hpp"

namespace coppice::detail {
namespace {

struct Renamed {
  std::size_t examples = 0;
  std::size_t failures = 0;
};

// File by file, since the new folder may have examples already. None is moved unless all can be.
std::size_t move_examples(const std::string& from, const std::string& to) {
  namespace fs = std::filesystem;
  std::vector<std::pair<fs::path, fs::path>> moves;
  if (!path_exists(from)) return 0;
  const std::size_t count = example_files_under(from).size();
  try {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(from)) {
      if (entry.is_directory() && !entry.is_symlink()) continue;
      const fs::path destination = to / entry.path().lexically_relative(from);
      if (fs::exists(destination))
        throw Error(
            printable(concat(destination.string(), " exists already; delete one of the two, or rename it")));
      moves.emplace_back(entry.path(), destination);
    }
    for (const auto& [source, destination] : moves) {
      make_parent_folders(destination);
      fs::rename(source, destination);
    }
    fs::remove_all(from);  // Only empty folders are left.
  } catch (const fs::filesystem_error& error) {
    throw Error(printable(concat("cannot move the examples: ", error.what())));
  }
  return count;
}

Renamed rename_folder(Store& store, const std::string& root, const std::vector<std::string>& old,
                      const std::string& name) {
  require_plain_name(name, "the new name");
  const bool is_target = old.size() == 1;
  Renamed renamed{move_examples(concat(root, '/', join(old, "/")),
                                concat(root, '/', is_target ? "" : old[0] + '/', name))};
  for (const PropertyKey& key : store.properties()) {
    if (key.target != old[0] || (!is_target && key.property != old[1])) continue;
    renamed.failures += store.failures().of(key).size();
    store.rename(key, is_target ? PropertyKey{name, key.property} : PropertyKey{key.target, name});
  }
  return renamed;
}

Renamed rename_key(Store& store, const std::string& root, const PropertyKey& key, const Rename& rename) {
  Renamed renamed;
  for (const Failure& failure : store.failures().of(key)) {
    if (rename.applied_to(failure.input) == failure.input) continue;
    store.failures().rename(failure, key, {rename});
    ++renamed.failures;
  }
  std::vector<std::string> problems;
  for (const std::string& path : example_paths(root, key.target, key.property)) {
    try {
      renamed.examples += rename_in_example(path, rename) ? 1 : 0;
    } catch (const Error& error) {
      problems.emplace_back(error.what());
    }
  }
  if (!problems.empty())
    throw Error(concat("all is renamed but this:\n", indent(join(problems, "\n"), "  ")));
  return renamed;
}

int rename_stored(const Arguments& arguments) {
  std::vector<std::string> old;
  for (const auto& part : std::filesystem::path(*arguments.get("old"))) {
    if (!part.empty()) old.push_back(part);
  }
  const std::string name = *arguments.get("new");
  if (old.empty() || name.empty() || name == old.back())
    throw Error("rename takes an old name, as in target/property/argument, and a new one for its last part");
  for (std::size_t i = 0; i < std::min<std::size_t>(old.size(), 2); ++i)
    require_plain_name(old[i], "the old name");

  Workspace workspace(arguments);
  const std::optional<std::string> given = arguments.get("--examples");
  const std::string root = given ? *given : workspace.examples_root_of(old.size() == 1 ? name : old[0]);
  const Renamed renamed = old.size() <= 2 ? rename_folder(workspace.store(), root, old, name)
                                          : rename_key(workspace.store(), root, {old[0], old[1]},
                                                       {{old.begin() + 2, old.end()}, name});
  if (renamed.examples + renamed.failures == 0) {
    throw Error(printable(concat("no example under ", root, " and no stored failure has the name ",
                                 join(old, "/"), "; check its spelling")));
  }
  print_line(concat("Renamed it in ", plural(renamed.examples, "example"), " and ",
                    plural(renamed.failures, "stored failure"), '.'));
  return exit_passed;
}

}  // namespace

Command rename_command() {
  return {"rename",
          "Make examples and stored failures follow a new name",
          {{"old", "", "A target, target/property, or target/property/argument/member",
            Parameter::Count::required},
           {"new", "", "The new name of its last part", Parameter::Count::required},
           {"--examples", "DIR", "The root of the examples, where it cannot be found"}},
          rename_stored};
}

}  // namespace coppice::detail
