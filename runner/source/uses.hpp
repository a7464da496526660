#pragma once

#include "runner/source/edits.hpp"

namespace coppice::detail {

// The lines that a change affects without being on them: where a function uses a changed name, or something
// that is made from one, and all under an #if that does or that has changed.
ChangedLines uses_of(const Edits& edits, const Repository& repository);

}  // namespace coppice::detail
