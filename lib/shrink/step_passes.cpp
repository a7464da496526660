// A pass over the steps of a source, whose first draw often chooses what the step does: a machine's rule.
#include "shrink/passes.hpp"

namespace coppice::detail::shrinking {
namespace {

// Guesses that bound the cost, which is the product of the three.
constexpr std::size_t most_steps_to_replace_among = 64;
constexpr std::size_t longest_replaced_run = 3;
constexpr std::uint64_t most_actions = 32;

// All that the step at `at` could do. Empty unless its first draw has few values.
std::vector<std::uint64_t> actions_of(const Outline& outline, std::size_t at) {
  const std::size_t chosen = at + 2;  // After the step and its first draw.
  if (outline[at].node.count == 0 || !outline.is_within(chosen, at + 1)) return {};
  const Shape& shape = *outline[chosen].shape;
  if (shape.kind != Kind::enumeration && shape.kind != Kind::integer) return {};
  if (!shape.values.empty())
    return shape.values.size() <= most_actions ? shape.values : std::vector<std::uint64_t>();
  if (shape.high - shape.low >= most_actions) return {};
  std::vector<std::uint64_t> actions;
  for (std::uint64_t i = 0; i <= shape.high - shape.low; ++i) actions.push_back(shape.low + i);
  return actions;
}

// The new step is offered every draw of the old ones, and takes its arguments from them by label.
bool replace_run(Shrinking& state, std::size_t at, std::size_t start, std::size_t length) {
  const Outline& outline = state.outline();
  const Node source = outline[at].node;
  std::vector<Node> draws;
  for (const Node& step : children(source).subspan(start, length))
    draws.insert(draws.end(), children(step).begin(), children(step).end());
  for (const std::uint64_t action : actions_of(outline, outline.children_of(at)[start])) {
    const ScratchScope scratch;
    std::vector<Node> offered = draws;
    offered[0] = with_child(draws[0], dependent_item, scalar_node(action));
    const Node step = list_of(offered);
    if (state.improves(at, with_run(source, start, length, {&step, 1}))) return true;
  }
  return false;
}

}  // namespace

void replace_steps(Shrinking& state, std::size_t at) {
  const Outline& outline = state.outline();
  if (!is_source(*outline[at].shape) || outline[at].node.count > most_steps_to_replace_among) return;
  for (std::size_t length = 2; length <= longest_replaced_run; ++length) {
    for (std::size_t start = first_movable(*outline[at].shape); start + length <= outline[at].node.count;) {
      if (!replace_run(state, at, start, length)) {
        ++start;
      } else if (!state.follow(at)) {
        return;
      }
    }
  }
}

}  // namespace coppice::detail::shrinking
