// The parts of Repository that compare files. They use git's plumbing, whose output no setting changes.
#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "corpus/repository.hpp"

namespace coppice::detail {
namespace {

constexpr std::array source_extensions{".c",   ".cc",  ".cpp", ".cxx", ".h",   ".hh",  ".hpp", ".hxx", ".inc",
                                       ".inl", ".ipp", ".tpp", ".tcc", ".txx", ".c++", ".h++", ".def"};

struct FileChange {
  std::string mode;  // The new one.
  std::string before;
  std::string after;  // All zeros for a deleted file, and for one that only the work tree holds.
  char status = 0;
  std::string path;
};

// From `--raw -z`.
std::vector<FileChange> file_changes(const std::string& listing) {
  std::istringstream records(listing);
  std::vector<FileChange> changes;
  std::string old_mode;
  for (FileChange change;
       records >> old_mode >> change.mode >> change.before >> change.after >> change.status &&
       std::getline(records.ignore(), change.path, '\0');) {
    changes.push_back(change);
  }
  return changes;
}

// Outcomes are stored under this hash, so its form must not change.
std::string hash_of_changes(const std::vector<FileChange>& changes) {
  std::string listing;
  for (const FileChange& change : changes) {
    if (change.after != change.before) listing += concat(change.path, '\0', change.after, '\0');
  }
  return listing.empty() ? "" : content_hash(listing);
}

// Where paths stand one to a line, git quotes them as C does.
std::string quoted_path(std::string_view path) {
  std::string quoted = "\"";
  for (const char letter : path)
    quoted += letter == '\n' ? "\\n" : concat(letter == '"' || letter == '\\' ? "\\" : "", letter);
  return quoted + '"';
}

std::string path_in_patch(std::string_view text) {
  if (!text.starts_with('"')) return std::string(text.substr(0, text.find('\t')));
  std::string path;
  for (std::size_t i = 1; i + 1 < text.size() && text[i] != '"'; ++i) {
    const bool is_escape = text[i] == '\\';
    if (is_escape) ++i;
    path += is_escape && text[i] == 't' ? '\t' : is_escape && text[i] == 'n' ? '\n' : text[i];
  }
  return path;
}

std::optional<Repository> submodule_at(const std::string& folder) {
  Repository submodule = Repository::discover(folder);
  if (submodule.work_dir() != folder) return std::nullopt;  // It is not checked out.
  return submodule;
}

// A build tree that git was not told to ignore holds sources that nobody wrote.
bool is_in_build_tree(const std::filesystem::path& work_dir, const std::filesystem::path& relative) {
  std::error_code missing;
  for (auto folder = relative.parent_path(); !folder.empty(); folder = folder.parent_path()) {
    if (std::filesystem::exists(work_dir / folder / "CMakeCache.txt", missing)) return true;
  }
  return false;
}

// `header` is "@@ -7,2 +7,3 @@", where a count of 1 is left out.
void add_hunk(std::vector<LineRange>& ranges, std::string_view header) {
  int start = 0;
  int count = 1;
  if (std::sscanf(std::string(header).c_str(), "@@ %*s +%d,%d", &start, &count) < 1) return;
  const LineRange range{std::max(start, 1), start + (count == 0 ? 2 : count) - 1};
  if (!ranges.empty() && range.first <= ranges.back().last + 1) {
    ranges.back().last = range.last;
  } else {
    ranges.push_back(range);
  }
}

}  // namespace

bool is_source_file(const std::string& path) {
  return std::ranges::any_of(source_extensions, [&](const char* ending) { return path.ends_with(ending); });
}

Revision Repository::revision() const {
  Revision revision{resolve({"HEAD"})[0], "", branch()};
  if (revision.commit.empty() || work_dir_.empty()) return revision;

  const ProgramResult diff =
      git({"diff-index", "--raw", "-z", "--ignore-submodules=untracked", revision.commit, "--"});
  bool is_known = diff.status == 0;
  std::vector<FileChange> changes = file_changes(diff.output);
  // Each gets the hash that it would have if it were committed now.
  std::vector<FileChange*> files;
  std::string paths;
  for (FileChange& change : changes) {
    const std::string path = concat(work_dir_, '/', change.path);
    if (change.mode == "160000") {
      const std::optional<Repository> submodule = submodule_at(path);
      const Revision inner = submodule ? submodule->revision() : Revision{change.after, "", ""};
      change.after = inner.commit + inner.changes;
    } else if (change.mode == "120000") {
      std::error_code unreadable;
      const std::string target = std::filesystem::read_symlink(path, unreadable);
      change.after = trimmed(git({"hash-object", "--stdin"}, target).output);
    } else if (change.status != 'D' && change.after.find_first_not_of('0') == std::string::npos) {
      files.push_back(&change);
      paths += quoted_path(change.path) + '\n';
    }
  }
  std::istringstream hashes(files.empty() ? "" : git({"hash-object", "--stdin-paths"}, paths).output);
  for (FileChange* file : files) is_known = is_known && hashes >> file->after;
  revision.changes = is_known ? hash_of_changes(changes) : "unknown";
  return revision;
}

bool Repository::commits_changes(const std::string& commit, const Revision& earlier) const {
  std::vector<FileChange> changes =
      file_changes(ask({"diff-tree", "-r", "--raw", "-z", "--end-of-options", earlier.commit, commit, "--"}));
  if (earlier.changes == hash_of_changes(changes)) return true;
  std::erase_if(changes, [](const FileChange& change) { return change.status == 'A'; });
  return earlier.changes == hash_of_changes(changes);
}

ChangedLines Repository::changed_lines(const std::string& commit) const {
  if (work_dir_.empty() || commit.empty()) return {};
  ChangedLines changed;
  // With these indicators, no line of a file can pass for a header.
  const ProgramResult patch =
      git({"-c", "core.quotePath=false", "diff-index", "--unified=0", "--find-renames", "--no-prefix",
           "--ignore-submodules=untracked", "--output-indicator-old=<", "--output-indicator-new=>",
           "--end-of-options", commit, "--"});
  constexpr std::string_view old_submodule = "<Subproject commit ";
  std::string path;
  for (const std::string_view line : lines_of(patch.output)) {
    if (line.starts_with("+++ ")) {
      path = line == "+++ /dev/null" ? "" : concat(work_dir_, '/', path_in_patch(line.substr(4)));
    } else if (line.starts_with("@@ ") && !path.empty()) {
      add_hunk(changed[path], line);
    } else if (const auto submodule = line.starts_with(old_submodule) ? submodule_at(path) : std::nullopt) {
      changed.erase(path);
      changed.merge(submodule->changed_lines(std::string(line.substr(old_submodule.size()))));
    }
  }

  std::istringstream untracked(git({"ls-files", "-z", "--others", "--exclude-standard"}).output);
  for (std::string name; std::getline(untracked, name, '\0');) {
    if (!is_source_file(name) || is_in_build_tree(work_dir_, name)) continue;
    std::ifstream file(concat(work_dir_, '/', name));
    int count = 0;
    for (std::string line; std::getline(file, line);) ++count;
    if (count > 0) changed[concat(work_dir_, '/', name)] = {{1, count}};
  }
  return changed;
}

std::vector<std::string> Repository::sources_at(const std::string& commit,
                                                const ChangedLines& changed) const {
  std::vector<std::string> sources;
  std::string requests;
  for (const FileChange& change :
       file_changes(git({"diff-index", "--raw", "-z", "--find-renames=100%", "--diff-filter=r",
                         "--ignore-submodules=untracked", "--end-of-options", commit, "--"})
                        .output)) {
    const std::string path = concat(work_dir_, '/', change.path);
    if (const auto submodule = change.mode == "160000" ? submodule_at(path) : std::nullopt) {
      std::ranges::move(submodule->sources_at(change.before, changed), std::back_inserter(sources));
    } else if (is_source_file(path) && (change.status == 'D' || changed.contains(path))) {
      requests += change.before + '\n';
    }
  }
  if (requests.empty()) return sources;
  std::istringstream answers(git({"cat-file", "--batch=%(objectsize)"}, requests).output);
  for (std::string header; std::getline(answers >> std::ws, header);) {
    if (header.ends_with(" missing")) continue;
    std::string& text = sources.emplace_back(std::strtoull(header.c_str(), nullptr, 10), '\0');
    answers.read(text.data(), static_cast<std::streamsize>(text.size()));
  }
  return sources;
}

}  // namespace coppice::detail
