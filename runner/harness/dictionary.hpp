// Reads a dictionary in libFuzzer's format: a quoted word on each line, after an optional name.
#pragma once

#include <string>
#include <vector>

namespace coppice::detail {

struct DictionaryFile {
  std::vector<std::string> words;
  std::vector<std::string> problems;  // Printable. Each names a line that was left out, or the whole file.
};

DictionaryFile read_dictionary(const std::string& path);

}  // namespace coppice::detail
