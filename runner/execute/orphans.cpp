#include "runner/execute/orphans.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/example.hpp"
#include "base/failure_id.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "runner/execute/stored_failure.hpp"
#include "runner/project/declarations.hpp"
#include "runner/project/layout.hpp"
#include "runner/system/console.hpp"
#include "runner/system/system.hpp"

namespace coppice::detail {
namespace {

std::string top_of_sources(const RunContext& context) {
  const std::string& work_dir = context.archive.repository().work_dir();
  if (!work_dir.empty()) return work_dir;
  const std::optional<BuildTree> tree = enclosing_build_tree(context.binary.settings.get("build_dir"));
  return tree ? tree->source_dir : context.binary.settings.get("source_dir");
}

// The folders in which a source that this build leaves out is likely to be the target's.
std::vector<std::string> homes_of(const TestBinary& binary) {
  std::vector<std::string> folders{absolute_path(binary.settings.get("source_dir"))};
  for (const PropertyInfo& property : binary.properties)
    folders.push_back(parent_of(absolute_path(property.file)));
  return folders;
}

std::string rename_line(const RunContext& context, const std::string& old_name, const std::string& new_name) {
  return pasteable({"rename", old_name, new_name},
                   context.archive.command_flags().value_or(std::vector<std::string>()));
}

// The root may be a folder that the project also has other uses for.
bool holds_an_example(const std::string& folder) {
  return std::ranges::any_of(example_files_under(folder), [](const std::string& path) {
    try {
      return !read_example(path).to_json().is_null();
    } catch (const Error&) {
      return false;
    }
  });
}

// A property that has no examples yet, and the most alike if there are several.
std::string likely_successor(const TestBinary& binary, const std::string& old_name) {
  std::vector<std::string> names;
  for (const PropertyInfo& property : binary.properties) {
    if (example_paths(binary.settings.get("examples"), binary.target(), property.name).empty())
      names.push_back(property.name);
  }
  if (names.size() > 1) names = nearest_names(old_name, names);
  return names.empty() ? "NEW_NAME" : names.front();
}

void find_orphans_of_properties(RunContext& context, const std::string& root) {
  const TestBinary& binary = context.binary;
  const std::string folder = concat(root, '/', binary.target());
  std::set<std::string> names;
  for (const std::string& path : example_files_under(folder)) {
    const std::string within = path.substr(folder.size() + 1);
    if (within.find('/') != std::string::npos) {
      names.insert(within.substr(0, within.find('/')));
    } else {
      context.recorder.error(printable(concat(path, " never runs; move it into the folder of its property, ",
                                              folder, "/<property>/, or delete it")));
    }
  }
  for (const std::string& name : names) {
    if (binary.has_property(name) ||
        declares_property(top_of_sources(context), homes_of(binary), binary.target(), name))
      continue;
    context.recorder.error(printable(
        concat("the examples in ", folder, '/', name, " never run, since ", binary.target(),
               " has no such property; move them "
               "to where it is now, or delete them. If it was renamed, run:\n  ",
               rename_line(context, concat(binary.target(), '/', name), likely_successor(binary, name)))));
  }
}

void find_orphans_of_targets(RunContext& context, const std::string& root) {
  const std::string target = context.binary.target();
  std::vector<std::string> built;
  for (const std::string& path : listed_binaries({context.binary.settings.get("build_dir")}))
    built.push_back(name_of(path));
  for (const std::string& name : names_in_folder(root)) {
    if (name == target || std::ranges::count(built, name) > 0 || !holds_an_example(concat(root, '/', name)) ||
        declares_target(top_of_sources(context), name))
      continue;
    context.recorder.error(printable(
        concat("the examples in ", root, '/', name,
               " never run, since there is no such target; delete them, or if it was "
               "renamed, run:\n  ",
               rename_line(context, name, path_exists(concat(root, '/', target)) ? "NEW_NAME" : target))));
  }
}

// The usual root lies beside the CMakeLists.txt, so it moves with the call of add_property_test.
void find_examples_left_behind(RunContext& context, const std::string& root) {
  const Repository& repository = context.archive.repository();
  const std::string tail =
      concat("/regressions/", context.binary.target(), '/', context.run.property.name, '/');
  if (!repository.is_open()) return;
  std::string listing =
      repository.git({"ls-files", "-z", "--full-name", "--", concat(":(top,glob)**", tail, '*')}).output;
  std::ranges::replace(listing, '\0', '\n');
  std::set<std::string> homes;
  for (const std::string_view line : lines_of(listing)) {
    const std::string path = concat(repository.work_dir(), '/', line);
    if (path_exists(path) && !is_within(path, absolute_path(root)))
      homes.insert(path.substr(0, path.rfind(tail)));
  }
  for (const std::string& home : homes) {
    const std::optional<std::string> declared = find_examples_root(home, context.binary.target());
    if (declared != absolute_path(root) && declares_target(home, context.binary.target())) continue;
    context.recorder.error(
        printable(concat("the examples in ", home, tail, " never run, since this target's are in ", root,
                         "; move them there, or delete them")));
  }
}

// `old` never ran at a revision at which `key` did.
bool may_be_successor(RunContext& context, const PropertyKey& old, const PropertyKey& key) {
  bool have_met = true;
  context.archive.read([&](Store& store) { have_met = store.runs().have_met(old, key); });
  return !have_met;
}

void adopt_failures_of(RunContext& context, const PropertyKey& old, const std::vector<Failure>& open) {
  const PropertyKey key = context.run.key();
  const bool is_only_successor =
      old.property == key.property ||
      (old.target == key.target &&
       std::ranges::count_if(context.binary.properties, [&](const PropertyInfo& other) {
         return may_be_successor(context, old, {key.target, other.name});
       }) == 1);
  for (const Failure& failure : open) {
    const StoredReplay replay = replay_stored_input(context.session, failure.input, failure.tree, false);
    const std::string id = short_id(failure.hash);
    const std::string old_name = printable(concat(old.target, '.', old.property));
    if (!replay.has_lost_meaning() && (is_only_successor || replay.failure)) {
      context.archive.write([&](Store& store) {
        store.failures().rename(failure, key, replay.failure ? replay.renames : std::vector<Rename>());
      });
      context.recorder.note(
          concat("Stored failure ", id, " of ", old_name, ", which is gone, now belongs to this property."));
    } else if (is_only_successor) {
      context.recorder.error(concat(
          "stored failure ", id, " is open, but ", old_name,
          " is gone, and this new property cannot run it\n", "  If this is the same property: ",
          old.target == key.target ? rename_line(context, concat(old.target, '/', old.property), key.property)
                                   : rename_line(context, old.target, key.target),
          "\n  If it no longer applies:      ",
          pasteable({"forget", id}, context.archive.command_flags().value_or(std::vector<std::string>()))));
    }
  }
}

}  // namespace

void find_orphaned_examples(RunContext& context) {
  const Settings& settings = context.binary.settings;
  const std::string root = settings.get("examples");
  const std::string sources = settings.get("source_dir");
  if (root.empty()) return;
  if (!sources.empty() && !path_exists(sources) && !path_exists(root)) {
    const std::string problem =
        printable(concat("no checked-in example runs, since the sources are no longer in ", sources,
                         "; put them there, or build again"));
    // A binary that was copied alone, as to a fuzzing machine, is no merge gate.
    return path_exists(settings.get("build_dir")) ? context.recorder.error(problem)
                                                  : context.recorder.warn(problem);
  }
  find_orphans_of_properties(context, root);
  find_orphans_of_targets(context, root);
  if (!path_exists(concat(root, '/', context.binary.target()))) find_examples_left_behind(context, root);
}

void adopt_orphaned_failures(RunContext& context) {
  Archive& archive = context.archive;
  const PropertyKey key = context.run.key();
  std::vector<PropertyKey> keys;
  archive.read([&](Store& store) { keys = store.failures().keys(); });
  for (const PropertyKey& old : keys) {
    const bool is_same_target = old.target == key.target;
    if ((is_same_target && context.binary.has_property(old.property)) || !may_be_successor(context, old, key))
      continue;
    std::vector<Failure> open;
    archive.read([&](Store& store) {
      for (const Failure& failure : store.failures().of(old)) {
        if (failure.renamed_to.empty() && is_open(archive.history(), store.failures().outcomes(failure)))
          open.push_back(failure);
      }
    });
    if (open.empty()) continue;
    const std::string top = top_of_sources(context);
    const bool is_declared =
        is_same_target
            ? declares_property(top, homes_of(context.binary), old.target, old.property)
            : declares_target(top, old.target) && declares_property(top, {top}, old.target, old.property);
    if (!is_declared && path_exists(top)) adopt_failures_of(context, old, open);
  }
}

}  // namespace coppice::detail
