// The example file: an input, a trace or both, as `promote` writes it or a person types it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"

namespace coppice::detail {

constexpr int example_format = 1;
constexpr std::size_t max_example_bytes = std::size_t{32} << 20;

struct Example {
  std::string target;    // Only in the form that a log prints.
  std::string property;  // Likewise.
  std::string note;
  std::optional<std::string> known;  // Why this bug is accepted for now.
  std::string kind;                  // Of the failure that is accepted. Empty for any.
  std::optional<Json> input;         // An object with a member for each argument.
  std::vector<std::string> trace;

  Json to_json() const;
};

// Both throw Error, naming the file (or `origin`), the place and the reason.
Example parse_example(std::string_view bytes, std::string_view origin);
Example read_example(const std::string& path);

// Every file at or below a folder, whatever its extension, but for READMEs, hidden files and backups. Sorted.
// Empty when the folder does not exist.
std::vector<std::string> example_files_under(const std::string& folder);
std::vector<std::string> example_paths(const std::string& root, const std::string& target,
                                       const std::string& property);

}  // namespace coppice::detail
