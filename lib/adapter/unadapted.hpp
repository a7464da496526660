#pragma once

namespace coppice::detail {

// Throws Error if the binary holds a test framework that has no adapter here. Its assertions would pass in
// silence, or crash though they are true.
void refuse_unadapted_frameworks();

}  // namespace coppice::detail
