// The coverage points of one function, and which of them show that a given instruction has run.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "runner/binary/flow_graph.hpp"
#include "runner/binary/line_map.hpp"

namespace coppice::detail {

class FunctionPoints {
 public:
  FunctionPoints(MachineCode& code, const Function& function, PointKind kind);

  const FlowGraph& graph() const { return graph_; }
  void add_all(std::set<std::uint64_t>& points) const;

  // Adds the points whose hit means that some instruction in the range has run, or is bound to.
  void add_witnesses(AddressRange range, std::set<std::uint64_t>& points);

 private:
  using Links = std::vector<std::size_t> BasicBlock::*;

  const std::vector<std::uint64_t>& witnesses_of_pointless(std::size_t block);
  std::vector<std::size_t> tied_blocks(std::size_t block, Links links, bool BasicBlock::*is_origin) const;

  FlowGraph graph_;
  std::vector<std::vector<std::uint64_t>> points_;  // Of each block, in ascending order.
  std::map<std::size_t, std::vector<std::uint64_t>> pointless_witnesses_;
};

}  // namespace coppice::detail
