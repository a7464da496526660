// Runs the neighbours of a shrunk failure, to say which parts of it matter and where to look.
#pragma once

#include "session/prober.hpp"

namespace coppice::detail {

// It takes at most about a twentieth of the limit on shrinking.
Explanation explain(SessionContext& context, Prober& prober, const Failure& failure);

}  // namespace coppice::detail
