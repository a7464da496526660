// Writes a corpus as plain files, the form that other fuzzers and coverage tools read.
#pragma once

#include <string>
#include <vector>

#include "session/session.hpp"

namespace coppice::detail {

// Throws Error unless the property's one argument is bytes or a string.
void require_raw_input(Session& session);

void dump_corpus(Session& session, const std::vector<CorpusInput>& corpus, const std::string& folder);

}  // namespace coppice::detail
