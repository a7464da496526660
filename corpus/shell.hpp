// Other programs, through the shell.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace coppice::detail {

constexpr int program_not_found = 127;

struct ProgramResult {
  int status = 0;  // Negative when a signal ended it.
  std::string output;
  std::string errors;
};

std::string shell_command(const std::vector<std::string>& words);
ProgramResult run_in_shell(const std::string& command, std::string_view input = {});  // Throws Error.

}  // namespace coppice::detail
