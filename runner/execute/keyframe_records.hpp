// Which stored key-frames a run is held to, and what it stores in turn.
#pragma once

#include <optional>

#include "runner/execute/context.hpp"

namespace coppice::detail {

struct BaseKeyframes {
  KeyframeRecord record;
  StoredKeyframes keyframes;
  bool is_of_ancestor = false;  // Then more has changed since than the diff shows.
};

// Those of the merge base or its nearest ancestor that has any, by the same kind of build if there are such.
// Without a base, the present commit stands in.
std::optional<BaseKeyframes> find_base_keyframes(const RunContext& context);

// A key-frame that an earlier run reached keeps the cost that it had then.
void store_keyframes(RunContext& context, StoredKeyframes keyframes,
                     const std::optional<BaseKeyframes>& base);

}  // namespace coppice::detail
