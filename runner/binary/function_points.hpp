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
  // Likewise adds the code without a point that runs only after one has.
  void add_witnesses(AddressRange range, std::set<std::uint64_t>& points,
                     std::vector<AddressRange>& unobserved);

  // Given the module's points that were hit, in ascending order: the blocks that lie on some way through the
  // function which passes no other point.
  std::vector<bool> blocks_that_may_have_run(const std::vector<std::uint64_t>& hits) const;

 private:
  using Links = std::vector<std::size_t> BasicBlock::*;

  struct Witnesses {
    std::vector<std::uint64_t> points;
    std::vector<AddressRange> later_code;
  };

  const Witnesses& witnesses_of_pointless(std::size_t block);
  std::vector<std::size_t> tied_blocks(std::size_t block, Links links, bool BasicBlock::*is_origin) const;

  FlowGraph graph_;
  std::vector<std::vector<std::uint64_t>> points_;  // Of each block, in ascending order.
  std::map<std::size_t, Witnesses> pointless_witnesses_;
};

}  // namespace coppice::detail
