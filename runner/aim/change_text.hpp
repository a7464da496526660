// What the text of a change says, beyond the code that it compiles to.
#pragma once

#include <string>
#include <vector>

#include "corpus/repository.hpp"

namespace coppice::detail {

// Its own dictionary: the string literals of changed sources, and the lines that it adds to other text files,
// such as tests and docs. A new keyword is in one of them.
std::vector<std::string> words_of_change(const ChangedLines& changed);

}  // namespace coppice::detail
