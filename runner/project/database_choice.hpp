// Which database a command was asked to use.
#pragma once

#include <string>

#include "base/error.hpp"
#include "runner/system/command.hpp"
#include "runner/system/system.hpp"

namespace coppice::detail {

struct DatabaseChoice {
  bool none = false;
  std::string path;  // Absolute. Empty for the default one.
};

inline DatabaseChoice choose_database(const Arguments& arguments) {
  const auto named = arguments.has("--db") ? arguments.get("--db") : environment_variable("COPPICE_DB");
  if (!named) return {};
  if (named->empty()) throw Error("--db: the path is empty; name a file, or `none`");
  if (*named == "none") return {.none = true, .path = {}};
  return {.none = false, .path = absolute_path(*named)};
}

}  // namespace coppice::detail
