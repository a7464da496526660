// Opens the database and walks history only for the commands that ask.
#include "runner/project/workspace.hpp"

#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "runner/project/layout.hpp"
#include "runner/system/console.hpp"
#include "runner/system/system.hpp"

namespace coppice::detail {
namespace {

std::string outermost_project(std::string folder) {
  for (std::string above = parent_of(folder); above.size() > 1; above = parent_of(above)) {
    if (path_exists(above + "/CMakeLists.txt")) folder = above;
  }
  return folder;
}

}  // namespace

TargetLocation target_location(const TestBinary& binary) {
  return {binary.target(), binary.path, binary.settings.get("examples"), binary.settings.get("source_dir"),
          binary.settings.get("build_dir")};
}

Workspace::Workspace(const Arguments& arguments) : choice_(choose_database(arguments)) {
  const std::string here = current_directory();
  repository_ = Repository::discover(here);
  top_ = outermost_project(here);
  if (const std::optional<BuildTree> tree = enclosing_build_tree(here)) {
    build_dir_ = tree->build_dir;
    top_ = tree->source_dir;
    if (repository_.common_dir().empty() && repository_.problem().empty())
      repository_ = Repository::discover(top_);
  }
  if (!repository_.work_dir().empty()) top_ = repository_.work_dir();
  if (!repository_.problem().empty()) print_warning(printable(repository_.problem()));

  if (choice_.none || !choice_.path.empty()) {
    database_ = choice_.path;
  } else if (!repository_.common_dir().empty() || !build_dir_.empty()) {
    database_ = default_database_path(repository_, build_dir_);
  } else {
    database_ = find_database(repository_, here).value_or("");
  }
}

const Revision& Workspace::revision() {
  if (!revision_) revision_ = repository_.revision();
  return *revision_;
}

const History& Workspace::history() {
  if (!history_) history_.emplace(repository_, revision());
  return *history_;
}

const std::optional<BaseHistory>& Workspace::base() {
  if (!std::exchange(base_was_sought_, true)) base_ = BaseHistory::of(repository_, revision());
  return base_;
}

bool Workspace::has_database() const {
  if (!choice_.none && choice_.path.empty()) require_reachable_database(repository_);
  return !database_.empty() && may_hold_database(database_);
}

Store& Workspace::store() {
  if (store_) return *store_;
  if (has_database()) return store_.emplace(database_);
  if (!choice_.path.empty()) print_warning(concat("there is no database at ", printable(choice_.path)));
  return store_.emplace(Store::in_memory());
}

Store& Workspace::store_for_adding() {
  if (!has_database() && database_.empty()) {
    throw Error("there is no database to add to; name one with --db PATH, or run this in a git repository");
  }
  return store_.emplace(database_);
}

Failure Workspace::failure(const std::string& id) {
  if (!has_database()) {
    throw Error(concat("no failure has the ID \"", excerpt(id), "\": there is no database ",
                       database_.empty() ? "here" : "at " + printable(database_),
                       "; name one with --db PATH, or give the log to `coppice promote -`"));
  }
  return store().failures().find(id);
}

FailureHistory Workspace::history_of(const Failure& failure) {
  return history().judge(store().failures().outcomes(failure));
}

std::optional<OnBase> Workspace::standing_of(const Failure& failure, const FailureHistory& history) {
  if (!is_unresolved(history.state) || !history.failed_here || !base()) return std::nullopt;
  return base()->judge(store().failures().outcomes(failure));
}

std::vector<std::string> Workspace::database_flags() const {
  if (choice_.path.empty()) return {};
  return {"--db", choice_.path};
}

std::optional<TargetLocation> Workspace::remembered_location(const std::string& target) const {
  if (repository_.git_dir().empty() && database_.empty()) return std::nullopt;
  std::optional<TargetLocation> location = TargetLocations(repository_, database_).find(target);
  // The record of a checkout that was copied or moved leads back to the original.
  const std::string& work_dir = repository_.work_dir();
  if (location && !work_dir.empty() && !is_within(location->source_dir, work_dir)) return std::nullopt;
  return location;
}

std::optional<TargetLocation> Workspace::built_location(const std::string& target) const {
  std::vector<std::string> folders{top_};
  if (!build_dir_.empty()) folders.insert(folders.begin(), build_dir_);
  const std::optional<TestBinary> binary = find_test_binary(folders, target);
  return binary ? std::optional(target_location(*binary)) : std::nullopt;
}

TargetLocation Workspace::location_of(const std::string& target) const {
  const std::optional<TargetLocation> remembered = remembered_location(target);
  if (remembered && path_exists(remembered->binary)) return *remembered;
  if (const auto built = built_location(target)) return *built;
  if (remembered) return *remembered;  // Its build tree may be able to make the binary again.
  throw Error(concat("cannot find the test binary of ", excerpt(target), " under ", printable(top_),
                     "; build that target, or name the binary with --binary PATH"));
}

TargetLocation Workspace::location_of(const Failure& failure) {
  TargetLocation best = location_of(failure.key.target);
  Build wanted;
  for (const ReplayOutcome& outcome : store().failures().outcomes(failure)) {
    if (outcome.result == Verdict::failed) wanted = outcome.build;
  }
  std::vector<std::string> paths = listed_binaries({top_, best.build_dir});
  std::erase_if(paths, [&](const std::string& path) {
    return path == best.binary || name_of(path) != name_of(best.binary);
  });
  if (paths.empty() || wanted.kind.empty()) return best;
  paths.insert(paths.begin(), best.binary);
  int best_likeness = 0;
  for (const std::string& path : paths) {
    try {
      const TestBinary binary = TestBinary::load(path);
      const int likeness = binary.build() == wanted ? 2 : binary.build().kind == wanted.kind ? 1 : 0;
      if (likeness <= best_likeness || binary.settings.get("source_dir") != best.source_dir) continue;
      best_likeness = likeness;
      best = target_location(binary);
    } catch (const Error&) {
      continue;  // It is not built.
    }
  }
  return best;
}

std::string Workspace::examples_root_of(const std::string& target) const {
  if (const auto remembered = remembered_location(target)) return remembered->examples_root;
  if (const auto built = built_location(target)) {
    if (is_within(built->source_dir, top_)) return built->examples_root;
  }
  if (const auto root = find_examples_root(top_, target)) return *root;
  throw Error(concat("cannot tell where ", excerpt(target), " keeps its examples under ", printable(top_),
                     "; name the folder with --examples DIR"));
}

}  // namespace coppice::detail
