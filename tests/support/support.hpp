// What suites need to drive real things: scratch directories, processes and git repositories.
// A helper that cannot do its job throws, which fails the test case.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace coppice::test {

std::string runner_path();  // A suite that runs it needs add_dependencies(<suite> coppice).
std::string source_dir();
std::string build_dir();

std::string read_file(const std::string& path);
void write_file(const std::string& path, std::string_view text);  // Creates the directories above it.
bool contains(std::string_view text, std::string_view part);

struct RunOptions {
  std::string cwd{};
  std::map<std::string, std::string> env{};  // Added to ours, less any COPPICE_*, CTEST_* and GIT_*.
  std::string input{};                       // Standard input.
};

struct RunResult {
  int status = 0;      // The exit status, or 128 plus the fatal signal.
  std::string output;  // Standard output and standard error, interleaved.
};

RunResult run(const std::vector<std::string>& argv, const RunOptions& options = {});

// The output of a command that must succeed.
std::string run_ok(const std::vector<std::string>& argv, const RunOptions& options = {});

// A temporary directory with a space in its path, removed with its contents.
class ScratchDir {
 public:
  ScratchDir();
  ScratchDir(const ScratchDir&) = delete;
  ScratchDir& operator=(const ScratchDir&) = delete;
  ~ScratchDir();

  const std::string& path() const { return path_; }
  std::string path(std::string_view relative) const;
  std::string write(std::string_view relative, std::string_view text) const;  // Returns the full path.
  std::string read(std::string_view relative) const;
  bool exists(std::string_view relative) const;
  void remove(std::string_view relative) const;

 private:
  std::string path_;
};

// A new repository on the branch `main`, unaffected by the user's git configuration.
class GitRepo {
 public:
  explicit GitRepo(std::string directory);

  const std::string& path() const { return path_; }
  std::string git(std::vector<std::string> arguments) const;  // The output, less its last newline.
  std::string commit(const std::string& message) const;       // Commits everything; returns the hash.
  void checkout(const std::string& ref) const;
  void branch(const std::string& name) const;  // Creates it and checks it out.

 private:
  std::string path_;
};

}  // namespace coppice::test
