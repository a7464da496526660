// Picks the user's frames out of a stack.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "session/worker_process.hpp"

namespace coppice::detail {

std::vector<CodePoint> code_points(std::span<const std::uint64_t> addresses, std::span<const CodeRange> code);

// Leaves out Coppice, the C and C++ runtimes and the sanitizers. `stack` has the innermost call first.
// The `file` of a frame without a line is "module+0xaddress".
std::vector<Frame> user_frames(SessionContext& context, std::span<const CodePoint> stack);

}  // namespace coppice::detail
