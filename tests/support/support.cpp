// Scratch directories, processes and git repositories for the suites.
#include "support/support.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace coppice::test {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), what);
}

// Stands in for a pipe, which an orphaned grandchild could hold open for ever.
class MemoryFile {
 public:
  MemoryFile() : descriptor_(memfd_create("stream", MFD_CLOEXEC)) {
    if (descriptor_ < 0) fail("memfd_create");
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  int descriptor() const { return descriptor_; }
  std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

 private:
  int descriptor_;
};

std::vector<std::string> environment_with(const std::map<std::string, std::string>& added) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    const bool steers_a_tool =
        text.starts_with("COPPICE_") || text.starts_with("CTEST_") || text.starts_with("GIT_");
    if (!steers_a_tool && !added.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : added) entries.push_back(name + "=" += value);
  return entries;
}

std::vector<char*> null_terminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

std::string runner_path() { return RUNNER_PATH; }
std::string source_dir() { return SOURCE_DIR; }
std::string build_dir() { return BUILD_DIR; }

std::string read_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) fail("cannot read " + path);
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

void write_file(const std::string& path, std::string_view text) {
  fs::create_directories(fs::absolute(path).parent_path());
  std::ofstream file(path, std::ios::binary);
  if (!(file << text).flush()) fail("cannot write " + path);
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

RunResult run(const std::vector<std::string>& argv, const RunOptions& options) {
  const MemoryFile input;
  const MemoryFile output;
  if (fcntl(output.descriptor(), F_SETFL, O_APPEND) != 0) fail("fcntl");
  write_file(input.path(), options.input);
  std::vector<std::string> arguments = argv;
  std::vector<std::string> environment = environment_with(options.env);
  const std::vector<char*> argument_pointers = null_terminated(arguments);
  const std::vector<char*> environment_pointers = null_terminated(environment);

  const pid_t child = fork();
  if (child < 0) fail("fork");
  if (child == 0) {
    dup2(input.descriptor(), STDIN_FILENO);
    dup2(output.descriptor(), STDOUT_FILENO);
    dup2(output.descriptor(), STDERR_FILENO);
    if (options.cwd.empty() || chdir(options.cwd.c_str()) == 0) {
      execvpe(argument_pointers[0], argument_pointers.data(), environment_pointers.data());
    }
    std::perror(argument_pointers[0]);
    _exit(127);
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) fail("waitpid");
  }
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(output.path())};
}

std::string run_ok(const std::vector<std::string>& argv, const RunOptions& options) {
  RunResult result = run(argv, options);
  if (result.status == 0) return std::move(result.output);
  std::string command;
  for (const std::string& argument : argv) command += argument + " ";
  std::fputs(result.output.c_str(), stderr);  // Boost.Test cuts an exception's message short.
  throw std::runtime_error(command + "exited with " + std::to_string(result.status));
}

ScratchDir::ScratchDir() : path_(fs::canonical(fs::temp_directory_path()) / "coppice test-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) fail("cannot create " + path_);
}

ScratchDir::~ScratchDir() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string ScratchDir::path(std::string_view relative) const { return fs::path(path_) / relative; }

std::string ScratchDir::write(std::string_view relative, std::string_view text) const {
  write_file(path(relative), text);
  return path(relative);
}

std::string ScratchDir::read(std::string_view relative) const { return read_file(path(relative)); }
bool ScratchDir::exists(std::string_view relative) const { return fs::exists(path(relative)); }
void ScratchDir::remove(std::string_view relative) const { fs::remove_all(path(relative)); }

GitRepo::GitRepo(std::string directory) : path_(std::move(directory)) {
  fs::create_directories(path_);
  git({"init", "--quiet", "--initial-branch=main"});
  git({"config", "user.name", "Coppice tests"});
  git({"config", "user.email", "tests@example.invalid"});
}

std::string GitRepo::git(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), "git");
  std::string output = run_ok(
      arguments, {.cwd = path_, .env = {{"GIT_CONFIG_GLOBAL", "/dev/null"}, {"GIT_CONFIG_NOSYSTEM", "1"}}});
  if (output.ends_with('\n')) output.pop_back();
  return output;
}

std::string GitRepo::commit(const std::string& message) const {
  git({"add", "--all"});
  git({"commit", "--quiet", "--allow-empty", "--message", message});
  return git({"rev-parse", "HEAD"});
}

void GitRepo::checkout(const std::string& ref) const { git({"checkout", "--quiet", ref}); }
void GitRepo::branch(const std::string& name) const { git({"checkout", "--quiet", "-b", name}); }

}  // namespace coppice::test
