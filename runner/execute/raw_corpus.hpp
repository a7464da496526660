// Writes a corpus as plain files, the form that other fuzzers and coverage tools read.
#pragma once

#include <string>

#include "runner/execute/context.hpp"

namespace coppice::detail {

// Throws Error unless the property's one argument is bytes or a string.
void require_raw_input(Session& session);

// That of the search, or else the stored one.
void dump_corpus(RunContext& context, const std::string& folder);

}  // namespace coppice::detail
