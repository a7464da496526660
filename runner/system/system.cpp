// Paths, the environment and other programs.
#include "runner/system/system.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <sstream>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "corpus/shell.hpp"

namespace coppice::detail {
namespace {

[[noreturn]] void refuse_program(const std::string& program, int error) {
  throw Error(concat("cannot start ", printable(program), ": ", std::strerror(error),
                     "; install it, or put it on PATH"));
}

}  // namespace

std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::string current_directory() { return std::filesystem::current_path(); }

std::string absolute_path(const std::string& path) {
  const std::filesystem::path absolute = std::filesystem::current_path() / path;
  std::error_code unreadable;
  const std::filesystem::path canonical = std::filesystem::weakly_canonical(absolute, unreadable);
  return unreadable ? absolute : canonical;
}

std::string parent_of(const std::string& path) { return std::filesystem::path(path).parent_path(); }

std::string name_of(const std::string& path) { return std::filesystem::path(path).filename(); }

bool path_exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

bool is_within(const std::string& path, const std::string& folder) {
  return !folder.empty() && (absolute_path(path) + '/').starts_with(absolute_path(folder) + '/');
}

std::string path_within(const std::string& path, const std::string& folder) {
  if (!path.starts_with('/') || folder.empty()) return path;
  const std::string whole = absolute_path(path);
  const std::string top = absolute_path(folder) + '/';
  return whole.starts_with(top) ? whole.substr(top.size()) : path;
}

std::string file_stamp(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return {};
  return concat(status.st_size, '-', status.st_mtim.tv_sec, '-', status.st_mtim.tv_nsec);
}

void write_plain_file(const std::string& path, std::string_view bytes) {
  make_parent_folders(path);
  std::FILE* file = std::fopen(path.c_str(), "we");
  const bool written = file != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  if (file == nullptr || std::fclose(file) != 0 || !written) {
    throw Error(concat("cannot write ", printable(path), ": ", std::strerror(errno)));
  }
}

FileLock::FileLock(const std::string& path) : file_(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0644)) {
  if (file_ >= 0 && TEMP_FAILURE_RETRY(flock(file_, LOCK_EX)) == 0) return;
  const int error = errno;
  close(file_);
  throw Error(concat("cannot write ", printable(path), ": ", std::strerror(error)));
}

FileLock::~FileLock() { close(file_); }

// Asking a shell would add a process to the time to every bug.
std::string path_of_program(const char* name) {
  std::istringstream folders(environment_variable("PATH").value_or(""));
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (std::string path = concat(folder, '/', name); access(path.c_str(), X_OK) == 0) return path;
  }
  return {};
}

std::string own_program_name() {
  const std::string own = absolute_path("/proc/self/exe");
  const std::string found = path_of_program("coppice");
  return found.starts_with('/') && absolute_path(found) == own ? "coppice" : own;
}

bool program_succeeds(const std::vector<std::string>& words) {
  const int status = std::system(shell_command(words).c_str());
  if (WIFEXITED(status) && WEXITSTATUS(status) == program_not_found) refuse_program(words[0], ENOENT);
  return status == 0;
}

void become_program(const std::vector<std::string>& words, const std::string& directory) {
  if (!directory.empty()) {
    make_parent_folders(directory + "/.");
    std::filesystem::current_path(directory);
  }
  std::vector<char*> arguments;
  for (const std::string& word : words) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  execvp(arguments[0], arguments.data());
  refuse_program(words[0], errno);
}

}  // namespace coppice::detail
