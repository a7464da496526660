// The little that the runner asks of the system, so that <filesystem> stays in one directory.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace coppice::detail {

std::optional<std::string> environment_variable(const char* name);  // Empty counts as unset.

std::string current_directory();
std::string absolute_path(const std::string& path);  // Free of symlinks, as far as it exists.
std::string parent_of(const std::string& path);
std::string name_of(const std::string& path);
bool path_exists(const std::string& path);
bool is_within(const std::string& path, const std::string& folder);

// `path` as seen from `folder`. One that is relative, or lies outside it, stays as it is.
std::string path_within(const std::string& path, const std::string& folder);

// Changes whenever the file is written.
std::string file_stamp(const std::string& path);

// For what can be made again. Unlike an atomic write, it is quick and works on /dev/stdout. Throws Error.
void write_plain_file(const std::string& path, std::string_view bytes);

// Makes the file, or throws Error. The lock ends with the process too, so a killed runner holds nobody up.
class FileLock {
 public:
  explicit FileLock(const std::string& path);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

 private:
  int file_;
};

std::string path_of_program(const char* name);  // Empty when it is not on PATH.

// `coppice` when that finds this very program on PATH, or else its absolute path.
std::string own_program_name();

// Both search PATH, share our streams, and throw Error when the program cannot be started.
bool program_succeeds(const std::vector<std::string>& words);
[[noreturn]] void become_program(const std::vector<std::string>& words, const std::string& directory);

}  // namespace coppice::detail
