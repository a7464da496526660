// A child process that cannot outlive this one, with its output on a pipe.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace coppice::detail {

struct Launch {
  std::vector<std::string> arguments;    // The first is the program's path.
  std::vector<std::string> environment;  // Over this process's own: NAME=value sets, and NAME unsets.
  std::string directory;                 // Empty for this process's.
  int inherited_file = -1;
};

class Process {
 public:
  explicit Process(const Launch& launch);  // Throws Error if the program cannot be run.
  Process(const Process&) = delete;
  ~Process();

  pid_t id() const { return id_; }
  int output_file() const { return output_file_; }  // -1 once it has closed.

  // What it has printed so far, on either stream. Only the end is kept if there is very much.
  std::string& output();

  std::optional<int> ended();  // Its wait status.
  int kill();                  // With all that it started. Returns its wait status.

 private:
  pid_t id_ = -1;
  int output_file_ = -1;
  std::string output_;
  std::optional<int> status_;
};

std::string describe_wait_status(int status);

}  // namespace coppice::detail
