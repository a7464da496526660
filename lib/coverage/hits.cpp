#include "coverage/hits.hpp"

namespace coppice::detail {

Hits hits;

}  // namespace coppice::detail
