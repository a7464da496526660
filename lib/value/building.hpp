// What generators consult while they build a value from a tree.
//
// Building can change a tree: a filter retries, a bind refits its second half, a source records its draws.
// It does so in place, in a thawed copy, so the published input is always the one that is being run.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/json.hpp"
#include "base/rename.hpp"
#include "tree/generate.hpp"
#include "value/spec.hpp"

namespace coppice::detail {

// What stands in for a part that a tree lacks, or that a filter rejects.
enum class Filling : std::uint8_t {
  random,
  simplest,  // And a rejected part discards the input.
  stored,    // The tree came from a stored value, and is used as it is.
};

// Told what building does, in runs that are not the search's.
class BuildWitness {
 public:
  virtual ~BuildWitness() = default;
  virtual void used_shape(std::uint64_t /*key*/) {}
  virtual bool wants_values() const { return false; }
  virtual void drew(std::size_t /*source*/, std::string_view /*label*/, const Json& /*value*/) {}
  virtual void stepped(std::size_t /*source*/) {}
  virtual void diverged(const Divergence&) {}
  virtual void lost_tree() {}  // A stored draw has no generator tree.
};

struct Building {
  Filling filling = Filling::simplest;
  Random random{0};
  Habits habits;
  std::uint32_t size = 0;  // Of a random filling.
  BuildWitness* witness = nullptr;

  std::optional<TreeMaker> maker;  // One to an execution, so that its draws share a swarm.
  unsigned bind_depth = 0;
  bool filled = false;  // The part being built is a filling, so a filter may look for another.

  void start(Filling how);
  Node fill(const Shape& shape);
};

extern Building building;

// Sets a variable for the rest of a scope.
template <class T>
class Override {
 public:
  Override(T& variable, T value) : variable_(variable), old_(std::exchange(variable, value)) {}
  Override(const Override&) = delete;
  ~Override() { variable_ = old_; }

 private:
  T& variable_;
  T old_;
};

// Thrown to abandon an input. It is no std::exception, so that the user's handlers let it pass.
struct Discarded {
  const char* condition;  // Of an assumption. Null for a filter.
  Site site;
};

// A copy of the nodes that building may change. The rest stays shared.
Node thaw(const Node& node, const Shape& shape);

// The weight of a thawed tree after building has changed it. Corrects the weights within it too.
std::uint32_t reweighed(const Node& node, const Shape& shape);

// The simplest tree that a generator accepts, with its binds and filters settled.
Node simplest_built(const Spec& spec);

// Makes the last item of a thawed bind or draw a thawed tree of `spec`.
void fit_dependent(const Node& node, const Spec& spec);

}  // namespace coppice::detail
