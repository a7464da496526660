// Reads the inputs that `replay` and `promote` are given: an example file, a log, standard input, or
// a raw crash file.
#pragma once

#include <string>
#include <vector>

#include "base/example.hpp"
#include "runner/system/command.hpp"

namespace coppice::detail {

// Whether a word stands for a file or for standard input, rather than for a failure's ID.
bool names_a_file(const std::string& word);

// At least one, each with its target and property. A file that names neither has them in its path.
// `arguments` say where a crash file is run and saved (see runner/harness/crash_file.hpp).
std::vector<Example> read_examples(const std::string& word, const Arguments& arguments);

}  // namespace coppice::detail
