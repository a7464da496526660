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

constexpr std::size_t max_location_bytes = 65536;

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

std::optional<std::string> read_location_file(const std::string& path) {
  if (!existing_file(path)) return std::nullopt;
  return read_file(path, max_location_bytes);
}

}  // namespace

std::string default_database_path(const Repository& repository, const std::string& build_dir) {
  return (repository.common_dir().empty() ? build_dir : repository.common_dir()) + "/coppice/corpus.db";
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
                               .pretty() +
                           '\n';
  if (read_location_file(path) != text) write_file_atomically(path, text);
}

std::optional<TargetLocation> TargetLocations::find(const std::string& target) const {
  try {
    const std::optional<std::string> text = read_location_file(path_of(target));
    if (!text) return std::nullopt;
    const Json json = Json::parse(*text);
    return TargetLocation{target, json.at("binary").text(), json.at("examples_root").text(),
                          json.at("source_dir").text(), json.at("build_dir").text()};
  } catch (const Error&) {
    return std::nullopt;  // The target's next run writes the file again.
  }
}

}  // namespace coppice::detail
