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

void FunctionPoints::add_witnesses(AddressRange range, std::set<std::uint64_t>& points,
                                   std::vector<AddressRange>& unobserved) {
  const std::vector<BasicBlock>& blocks = graph_.blocks;
  auto block = std::partition_point(blocks.begin(), blocks.end(),
                                    [&](const BasicBlock& each) { return each.range.end <= range.begin; });
  for (; block != blocks.end() && block->range.begin < range.end; ++block) {
    const auto index = static_cast<std::size_t>(block - blocks.begin());
    const std::vector<std::uint64_t>& own = points_[index];
    if (own.empty()) {
      const Witnesses& witnesses = witnesses_of_pointless(index);
      points.insert(witnesses.points.begin(), witnesses.points.end());
      unobserved.push_back({std::max(range.begin, block->range.begin), block->range.end});
      unobserved.insert(unobserved.end(), witnesses.later_code.begin(), witnesses.later_code.end());
    } else {
      // The last point before the code. What comes before a block's first point belongs to that one.
      const auto after = std::upper_bound(own.begin(), own.end(), range.begin);
      points.insert(after == own.begin() ? own.front() : after[-1]);
    }
  }
}

std::vector<bool> FunctionPoints::blocks_that_may_have_run(const std::vector<std::uint64_t>& hits) const {
  const auto is_hit = [&](std::uint64_t point) { return std::ranges::binary_search(hits, point); };
  const auto spread = [&](Links links, bool BasicBlock::*is_origin) {
    std::vector<bool> seen(graph_.blocks.size());
    std::vector<std::size_t> pending;
    for (std::size_t index = 0; index < seen.size(); ++index) {
      seen[index] = points_[index].empty() ? graph_.blocks[index].*is_origin
                                           : std::ranges::any_of(points_[index], is_hit);
      if (seen[index]) pending.push_back(index);
    }
    while (!pending.empty()) {
      const BasicBlock& block = graph_.blocks[pending.back()];
      pending.pop_back();
      for (const std::size_t next : block.*links) {
        if (seen[next] || !points_[next].empty()) continue;
        seen[next] = true;
        pending.push_back(next);
      }
    }
    return seen;
  };
  std::vector<bool> both = spread(&BasicBlock::successors, &BasicBlock::is_entry);
  const std::vector<bool> leading_on = spread(&BasicBlock::predecessors, &BasicBlock::is_exit);
  for (std::size_t index = 0; index < both.size(); ++index) both[index] = both[index] && leading_on[index];
  return both;
}

// The points that can be reached only through the block, and those from which every return passes through it.
const FunctionPoints::Witnesses& FunctionPoints::witnesses_of_pointless(std::size_t block) {
  const auto [known, is_new] = pointless_witnesses_.try_emplace(block);
  Witnesses& witnesses = known->second;
  if (!is_new) return witnesses;
  for (const std::size_t later : tied_blocks(block, &BasicBlock::successors, &BasicBlock::is_entry)) {
    if (points_[later].empty()) {
      witnesses.later_code.push_back(graph_.blocks[later].range);
    } else {
      witnesses.points.push_back(points_[later].front());
    }
  }
  for (const std::size_t earlier : tied_blocks(block, &BasicBlock::predecessors, &BasicBlock::is_exit)) {
    if (!points_[earlier].empty()) witnesses.points.push_back(points_[earlier].back());
  }
  return witnesses;
}

// The blocks along `links` from `block`, up to the nearest with a point, that no origin reaches without
// passing `block`.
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
    if (index != block) tied.push_back(index);
    if (points_[index].empty()) std::ranges::for_each(graph_.blocks[index].*links, visit);
  }
  return tied;
}

}  // namespace coppice::detail
