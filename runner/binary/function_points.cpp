// Not every block has a point. Clang prunes those whose running follows from their neighbours', GCC may reach
// its callback by a tail call, and the code generator makes blocks of its own.
#include "runner/binary/function_points.hpp"

#include <algorithm>

namespace coppice::detail {

FunctionPoints::FunctionPoints(MachineCode& code, const Function& function, PointKind kind)
    : graph_(trace_function(code, function)) {
  for (const BasicBlock& block : graph_.blocks) {
    std::vector<std::uint64_t>& points = points_.emplace_back();
    if (kind == PointKind::breakpoint) {
      points.push_back(block.range.begin);
      continue;
    }
    for (const Instruction& instruction : graph_.instructions_of(block)) {
      if (code.calls_coverage_callback(instruction)) points.push_back(instruction.end());
    }
  }
}

void FunctionPoints::add_all(std::set<std::uint64_t>& points) const {
  for (const std::vector<std::uint64_t>& of_block : points_) points.insert(of_block.begin(), of_block.end());
}

void FunctionPoints::add_witnesses(AddressRange range, std::set<std::uint64_t>& points) {
  const std::vector<BasicBlock>& blocks = graph_.blocks;
  auto block = std::partition_point(blocks.begin(), blocks.end(),
                                    [&](const BasicBlock& each) { return each.range.end <= range.begin; });
  for (; block != blocks.end() && block->range.begin < range.end; ++block) {
    const auto index = static_cast<std::size_t>(block - blocks.begin());
    const std::vector<std::uint64_t>& own = points_[index];
    if (own.empty()) {
      const std::vector<std::uint64_t>& witnesses = witnesses_of_pointless(index);
      points.insert(witnesses.begin(), witnesses.end());
    } else {
      // The last point before the code. What comes before a block's first point belongs to that one.
      const auto after = std::upper_bound(own.begin(), own.end(), range.begin);
      points.insert(after == own.begin() ? own.front() : after[-1]);
    }
  }
}

// The points that can be reached only through the block, and those from which every return passes through it.
const std::vector<std::uint64_t>& FunctionPoints::witnesses_of_pointless(std::size_t block) {
  const auto [witnesses, is_new] = pointless_witnesses_.try_emplace(block);
  if (is_new) {
    for (const std::size_t later : tied_blocks(block, &BasicBlock::successors, &BasicBlock::is_entry)) {
      witnesses->second.push_back(points_[later].front());
    }
    for (const std::size_t earlier : tied_blocks(block, &BasicBlock::predecessors, &BasicBlock::is_exit)) {
      witnesses->second.push_back(points_[earlier].back());
    }
  }
  return witnesses->second;
}

// The nearest blocks with a point, along `links` from `block`, that no origin reaches without passing
// `block`.
std::vector<std::size_t> FunctionPoints::tied_blocks(std::size_t block, Links links,
                                                     bool BasicBlock::*is_origin) const {
  std::vector<bool> seen(graph_.blocks.size());
  std::vector<std::size_t> pending;
  const auto visit = [&](std::size_t index) {
    if (!seen[index]) pending.push_back(index);
    seen[index] = true;
  };
  const auto take = [&] {
    const std::size_t index = pending.back();
    pending.pop_back();
    return index;
  };

  seen[block] = true;
  for (std::size_t index = 0; index < graph_.blocks.size(); ++index) {
    if (graph_.blocks[index].*is_origin) visit(index);
  }
  while (!pending.empty()) std::ranges::for_each(graph_.blocks[take()].*links, visit);

  std::vector<std::size_t> tied;
  for (pending = {block}; !pending.empty();) {
    const std::size_t index = take();
    if (points_[index].empty()) {
      std::ranges::for_each(graph_.blocks[index].*links, visit);
    } else {
      tied.push_back(index);
    }
  }
  return tied;
}

}  // namespace coppice::detail
