// Opens the database of a binary's repository, and turns its errors into warnings.
#include "runner/project/archive.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "runner/project/workspace.hpp"

namespace coppice::detail {
namespace {

constexpr std::string_view without_database = "This run goes on without the database.";

// A run that had no repository, or none that git trusted, kept its failures in the build tree. The mark stops
// each later run from merging them again, and so from undoing `forget`.
void adopt_database(Store& store, const std::string& stray) {
  if (stray == store.path() || !may_hold_database(stray)) return;
  const std::string mark =
      concat(parent_of(store.path()), "/merged-", content_hash(stray + file_stamp(stray)));
  if (path_exists(mark)) return;
  store.merge(stray);
  write_plain_file(mark, "");
}

}  // namespace

Archive::Archive(const DatabaseChoice& choice, const TestBinary& binary)
    : is_switched_off_(choice.none), build_(binary.build()) {
  if (choice.none) return;
  const TargetLocation location = target_location(binary);
  // A binary that was copied to another machine has left its source and build trees behind.
  const auto if_present = [&](const std::string& folder) {
    return path_exists(folder) ? folder : parent_of(binary.path);
  };
  repository_ = Repository::discover(if_present(location.source_dir));
  revision_ = repository_.revision();
  if (!repository_.problem().empty()) problems_.push_back(printable(repository_.problem()));

  const std::string usual = default_database_path(repository_, if_present(location.build_dir));
  const std::string path = choice.path.empty() ? usual : choice.path;
  unreadable_ =
      choice.path.empty() && !attempt([&] { require_reachable_database(repository_); }, without_database);
  if (unreadable_) return;
  const bool existed = may_hold_database(path);
  if (!attempt([&] { store_.emplace(path); }, without_database)) {
    unreadable_ = existed;
    return;
  }
  const std::string stray = default_database_path(Repository(), if_present(location.build_dir));
  unreadable_ = choice.path.empty() &&
                !attempt([&] { adopt_database(*store_, stray); }, "Its failures are not replayed.");

  std::vector<std::string> flags;
  const std::string& work_dir = repository_.work_dir();
  if (!choice.path.empty() || work_dir.empty()) flags = {"--db", path};
  if (!work_dir.empty() && !is_within(current_directory(), work_dir))
    flags.insert(flags.end(), {"-C", work_dir});
  command_flags_ = std::move(flags);
  attempt([&] { TargetLocations(repository_, path).remember(location); },
          "Other commands may need --binary.");
}

bool Archive::attempt(const std::function<void()>& action, std::string_view consequence) {
  try {
    action();
    return true;
  } catch (const Error& error) {
    std::string problem = concat(error.what(), ". ", consequence);
    if (std::find(problems_.begin(), problems_.end(), problem) == problems_.end()) {
      problems_.push_back(std::move(problem));
    }
    return false;
  }
}

bool Archive::read(const std::function<void(Store&)>& action) {
  if (!store_) return false;
  if (attempt([&] { action(*store_); }, without_database)) return true;
  unreadable_ = true;
  store_.reset();  // Writing to a damaged file could only make it worse.
  return false;
}

bool Archive::write(const std::function<void(Store&)>& action) {
  return store_ && attempt([&] { action(*store_); }, "What this run finds may be only in its output.");
}

std::vector<std::string> Archive::take_problems() {
  const auto taken = static_cast<std::ptrdiff_t>(std::exchange(problems_taken_, problems_.size()));
  return {problems_.begin() + taken, problems_.end()};
}

const History& Archive::history() {
  if (!history_) history_.emplace(repository_, revision_);
  return *history_;
}

}  // namespace coppice::detail
