// The engine's half of reflection: names out of the compilers' spellings, and derives that have gone stale.
#pragma once

#include <string>
#include <vector>

namespace coppice::detail {

void note_omission(const std::string& omission);

// A sentence for each derive that leaves something out, of those that generators have used so far.
const std::vector<std::string>& noted_omissions();

}  // namespace coppice::detail
