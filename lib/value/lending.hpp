// The storage behind the views that generators make.
#pragma once

namespace coppice::detail {

// After an execution: destroys all that was lent.
void recall_lent();

}  // namespace coppice::detail
