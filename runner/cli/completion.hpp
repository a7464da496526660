// Shell completion, answered from the table of commands. coppice.bash asks through a hidden command.
#pragma once

#include <string>
#include <vector>

#include "runner/system/command.hpp"

namespace coppice::detail {

// What the last of `words`, which follow the program's name, may become. With none, the shell offers files.
std::vector<std::string> completions(const std::vector<Command>& commands,
                                     const std::vector<std::string>& words);

}  // namespace coppice::detail
