// How failures stand against the base of a pull request.
#pragma once

#include <map>
#include <string>

#include "base/text.hpp"

namespace coppice::detail {

struct Standing {
  std::string words;  // From BaseHistory::describe.
  bool is_new = true;
};

using Standings = std::map<std::string, Standing>;  // By the failure's hash.

// To follow a failure's name. Empty for one that was not judged.
inline std::string standing_aside(const Standings& standings, const std::string& hash) {
  return standings.contains(hash) ? concat(" (", standings.at(hash).words, ')') : "";
}

}  // namespace coppice::detail
