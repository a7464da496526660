// Finds the database, and keeps one small file for each target that this checkout has run.
#include "corpus/locations.hpp"

#include <filesystem>

#include "base/error.hpp"
#include "base/failure_id.hpp"
#include "base/files.hpp"
#include "base/json.hpp"
#include "base/text.hpp"

namespace coppice::detail {
namespace {

std::optional<std::string> existing_file(std::string path) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(path, missing)) return std::nullopt;
  return path;
}

std::optional<std::string> database_of_build_tree(const std::filesystem::path& folder) {
  return existing_file(default_database_path(Repository(), folder));
}

std::optional<std::string> newest_database_under(const std::filesystem::path& folder) {
  std::optional<std::string> newest;
  std::error_code unreadable;
  for (std::filesystem::directory_iterator child(folder, unreadable), end; child != end;
       child.increment(unreadable)) {
    const std::optional<std::string> found = database_of_build_tree(child->path());
    if (found && (!newest || last_write_time(std::filesystem::path(*found), unreadable) >
                                 last_write_time(std::filesystem::path(*newest), unreadable))) {
      newest = found;
    }
  }
  return newest;
}

}  // namespace

std::string default_database_path(const Repository& repository, const std::string& build_dir) {
  return (repository.common_dir().empty() ? build_dir : repository.common_dir()) + "/coppice/corpus.db";
}

bool may_hold_database(const std::string& path) {
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(path, error);
  return error ? error != std::errc::no_such_file_or_directory && error != std::errc::not_a_directory
               : bytes > 0;
}

void require_reachable_database(const Repository& repository) {
  const std::string& folder = repository.withheld_dir();
  if (folder.empty()) return;
  const std::string path = default_database_path(Repository(), folder);
  if (!existing_file(folder) && !may_hold_database(path)) return;
  throw Error(concat("the database of this checkout is out of reach, since git does not open ",
                     printable(folder), "; mend that, or name a database with --db or COPPICE_DB"));
}

std::optional<std::string> find_database(const Repository& repository, const std::string& directory) {
  if (!repository.common_dir().empty()) return existing_file(default_database_path(repository, ""));
  const std::filesystem::path start = std::filesystem::absolute(directory).lexically_normal();
  for (std::filesystem::path folder = start; folder != folder.root_path(); folder = folder.parent_path()) {
    if (auto found = database_of_build_tree(folder)) return found;
    // Only in a project: the other folders under /tmp or a home directory belong to other projects.
    if (folder != start && !existing_file(folder / "CMakeLists.txt")) continue;
    if (auto found = newest_database_under(folder)) return found;
  }
  return std::nullopt;
}

TargetLocations::TargetLocations(const Repository& repository, const std::string& database_path)
    : folder_(repository.git_dir().empty()
                  ? std::filesystem::path(database_path).parent_path() / "coppice-targets"
                  : std::filesystem::path(repository.git_dir()) / "coppice-targets") {}

std::string TargetLocations::path_of(const std::string& target) const {
  return concat(folder_, '/', content_hash(target), ".json");
}

void TargetLocations::remember(const TargetLocation& location) const {
  const std::string path = path_of(location.target);
  const std::string text = Json::object({{"target", location.target},
                                         {"binary", location.binary},
                                         {"examples_root", location.examples_root},
                                         {"source_dir", location.source_dir},
                                         {"build_dir", location.build_dir}})
                               .pretty();
  if (read_small_text(path) != text) write_file_atomically(path, text + '\n');
}

std::optional<TargetLocation> TargetLocations::find(const std::string& target) const {
  try {
    const Json json = Json::parse(read_small_text(path_of(target)).value_or(""));
    return TargetLocation{target, json.at("binary").text(), json.at("examples_root").text(),
                          json.at("source_dir").text(), json.at("build_dir").text()};
  } catch (const Error&) {
    return std::nullopt;  // The target's next run writes the file again.
  }
}

}  // namespace coppice::detail
