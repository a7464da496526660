// The three streams are files in memory, so that no pipe can fill up or break.
#include "corpus/shell.hpp"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstring>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace coppice::detail {
namespace {

struct MemoryFile {
  int number = memfd_create("stream", 0);
  std::string path = concat("/proc/self/fd/", number);

  ~MemoryFile() { close(number); }
};

}  // namespace

std::string shell_command(const std::vector<std::string>& words) {
  std::string command = "exec";
  for (const std::string& word : words) command += ' ' + shell_quoted(word);
  return command;
}

ProgramResult run_in_shell(const std::string& command, std::string_view input) {
  const MemoryFile in, out, errors;
  const std::string script = concat("exec <", in.path, " >", out.path, " 2>", errors.path, "; ", command);
  // Unlike system(), popen() does not make this process deaf to Ctrl-C meanwhile.
  const bool has_input = write(in.number, input.data(), input.size()) == std::ssize(input);
  std::FILE* const shell = has_input ? popen(script.c_str(), "re") : nullptr;
  if (shell == nullptr) throw Error(concat("cannot run ", excerpt(command), ": ", std::strerror(errno)));
  const int status = pclose(shell);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(out.path, SIZE_MAX),
          read_file(errors.path, SIZE_MAX)};
}

}  // namespace coppice::detail
