#include "session/process.hpp"

#include <fcntl.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t kept_output_bytes = 1 << 20;
constexpr int usual_file_limit = 1024;

std::vector<char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  return pointers;
}

std::vector<char*> environment_with(const std::vector<std::string>& changes) {
  const auto name_in = [](std::string_view entry) { return entry.substr(0, entry.find('=')); };
  std::vector<char*> all;
  for (char** entry = environ; *entry != nullptr; ++entry) all.push_back(*entry);
  for (char* change : pointers_to(changes)) {
    std::erase_if(all, [&](const char* entry) { return name_in(entry) == name_in(change); });
    if (std::strchr(change, '=') != nullptr) all.push_back(change);
  }
  all.push_back(nullptr);
  return all;
}

// Returns only if it fails.
void become(const Launch& launch, char** arguments, char** environment, int output, pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) return;
  setpgid(0, 0);  // Ctrl-C is for the supervisor, which then stops its workers in good order.
  // Addresses reach the search through hashes and comparisons, and a seed should decide everything.
  personality(static_cast<unsigned long>(personality(0xffffffff)) | ADDR_NO_RANDOMIZE);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  signal(SIGPIPE, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  // What this process inherited, such as a pipe to CTest, is not for the code under test to hold or write to.
  if (close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC) != 0) {
    for (int file = STDERR_FILENO + 1; file < usual_file_limit; ++file) fcntl(file, F_SETFD, FD_CLOEXEC);
  }
  if (launch.inherited_file >= 0) fcntl(launch.inherited_file, F_SETFD, 0);
  if (launch.directory.empty() || chdir(launch.directory.c_str()) == 0)
    execve(arguments[0], arguments, environment);
}

// Copying this process's page tables would cost more than the child's start. The child borrows its memory
// instead, so `become` may make system calls and nothing else. A failure's errno goes to `verdict`.
pid_t spawn(const Launch& launch, char** arguments, char** environment, int output, int verdict) {
  const pid_t parent = getpid();
  if (const pid_t child = vfork(); child != 0) return child;
  become(launch, arguments, environment, output, parent);
  const int error = errno;
  _exit(write(verdict, &error, sizeof error) > 0 ? 127 : 126);
}

}  // namespace

Process::Process(const Launch& launch) {
  std::vector<char*> arguments = pointers_to(launch.arguments);
  arguments.push_back(nullptr);
  std::vector<char*> environment = environment_with(launch.environment);
  std::array<int, 2> output{};
  std::array<int, 2> verdict{};  // Closed by a successful exec.
  if (pipe2(output.data(), O_CLOEXEC) != 0 || pipe2(verdict.data(), O_CLOEXEC) != 0)
    throw Error(concat("cannot make a pipe: ", std::strerror(errno)));
  // Whoever started this process may have left it ignored, and then no child could be waited for.
  struct sigaction on_child {};
  if (sigaction(SIGCHLD, nullptr, &on_child) == 0 && on_child.sa_handler == SIG_IGN) signal(SIGCHLD, SIG_DFL);
  id_ = spawn(launch, arguments.data(), environment.data(), output[1], verdict[1]);
  int error = errno;
  close(output[1]);
  close(verdict[1]);
  const bool failed = id_ < 0 || TEMP_FAILURE_RETRY(read(verdict[0], &error, sizeof error)) > 0;
  close(verdict[0]);
  if (failed) {
    close(output[0]);
    if (id_ > 0) waitpid(id_, nullptr, 0);
    throw Error(concat("cannot run ", launch.arguments[0],
                       launch.directory.empty() ? "" : concat(" in ", launch.directory), ": ",
                       std::strerror(error), "; check the path, and that it is built"));
  }
  output_file_ = output[0];
  fcntl(output_file_, F_SETFL, O_NONBLOCK);
}

Process::~Process() {
  kill();
  if (output_file_ >= 0) close(output_file_);
}

std::string& Process::output() {
  std::array<char, 65536> buffer;
  // A process that prints without end must not hold the caller here.
  for (int reads = 0; reads < 32 && output_file_ >= 0; ++reads) {
    const ssize_t count = read(output_file_, buffer.data(), buffer.size());
    if (count == 0) close(std::exchange(output_file_, -1));
    if (count <= 0) break;
    output_.append(buffer.data(), static_cast<std::size_t>(count));
  }
  if (output_.size() > 2 * kept_output_bytes) output_.erase(0, output_.size() - kept_output_bytes);
  return output_;
}

std::optional<int> Process::ended() {
  siginfo_t info{};
  if (!status_ && waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
      info.si_pid != 0)
    kill();
  return status_;
}

// The group is killed before its leader is reaped, while its number cannot yet be another's.
int Process::kill() {
  if (status_) return *status_;
  ::kill(-id_, SIGKILL);
  ::kill(id_, SIGKILL);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(id_, &status, 0));
  return status_.emplace(status);
}

std::string describe_wait_status(int status) {
  if (WIFEXITED(status)) return concat("exit status ", WEXITSTATUS(status));
  const char* name = sigabbrev_np(WTERMSIG(status));
  return name != nullptr ? concat("SIG", name, " (", sigdescr_np(WTERMSIG(status)), ")")
                         : concat("signal ", WTERMSIG(status));
}

}  // namespace coppice::detail
