#include "shrink/runs.hpp"

namespace coppice::detail::shrinking {
namespace {

// A bind may give a list other bounds as it shrinks, or put something else in its place.
bool is_same_kind_of_list(const Shape& a, const Shape& b) {
  return a.kind == b.kind && (a.kind == Kind::bytes || a.parts[0]->kind == b.parts[0]->kind);
}

}  // namespace

bool same_runs(const Node& list, std::size_t first, std::size_t second, std::size_t length) {
  if (std::max(first, second) + length > list.count) return false;
  for (std::size_t i = 0; i < length; ++i) {
    if (!same_tree(element(list, first + i), element(list, second + i))) return false;
  }
  return true;
}

void for_each_run(Shrinking& state, std::size_t at, const RunChange& change, std::size_t most_runs) {
  const auto count = [&]() -> std::size_t { return state.outline()[at].node.count; };
  const Shape& shape = *state.outline()[at].shape;
  const std::size_t first = first_movable(shape);
  for (std::size_t length = count(); length > 0 && count() / length <= most_runs;
       length = length == 1 ? 0 : (std::min(length, count()) + 1) / 2) {
    for (std::size_t end = count(); end > first;) {
      const ScratchScope scratch;
      const std::size_t start = end - std::min(length, end - first);
      if (change(state.outline()[at], start, end - start)) {
        state.catch_up();
        if (at >= state.outline().size() || !is_same_kind_of_list(shape, *state.outline()[at].shape)) return;
      }
      end = std::min(start, count());
    }
  }
}

}  // namespace coppice::detail::shrinking
