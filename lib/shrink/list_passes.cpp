// Passes over the elements of one list: a sequence, a byte string, a source or a step.
#include "shrink/order.hpp"
#include "shrink/passes.hpp"
#include "shrink/runs.hpp"

namespace coppice::detail::shrinking {
namespace {

// Guesses: long enough for a token or a machine word, and short enough to keep long lists linear.
constexpr std::size_t longest_short_run = 8;
constexpr std::size_t longest_list_for_all_pairs = 32;
constexpr std::size_t widest_pair = 4;
constexpr std::size_t most_long_runs = 64;

bool can_lose(const Place& list, std::size_t elements) {
  return list.node.count >= list.shape->low + elements;
}

// Among equal neighbours it makes no difference which are deleted, so only the last are tried.
bool delete_run(Shrinking& state, std::size_t at, std::size_t start, std::size_t length) {
  const Place& list = state.outline()[at];
  if (!can_lose(list, length) || same_runs(list.node, start, start + length, length)) return false;
  const ScratchScope scratch;
  return state.improves(at, with_run(list.node, start, length));
}

bool delete_pair_from(Shrinking& state, std::size_t at, std::size_t first) {
  const Node list = state.outline()[at].node;
  if (first > 0 && same_runs(list, first - 1, first, 1)) return false;
  const std::size_t reach = list.count <= longest_list_for_all_pairs ? list.count : widest_pair;
  for (std::size_t second = first + 2; second < list.count && second <= first + reach; ++second) {
    const ScratchScope scratch;
    if (state.improves(at, with_run(with_run(list, second, 1), first, 1))) return true;
  }
  return false;
}

void delete_among(Shrinking& state, std::size_t at, std::size_t most_runs) {
  if (!is_list(*state.outline()[at].shape)) return;
  const auto deletes = [&](const Place&, std::size_t start, std::size_t length) {
    return delete_run(state, at, start, length);
  };
  for_each_run(state, at, deletes, most_runs);
}

}  // namespace

// If the failure needs a long list, it is cheaper to make the elements equal before trying each of them.
void delete_long_runs(Shrinking& state, std::size_t at) { delete_among(state, at, most_long_runs); }

void delete_runs(Shrinking& state, std::size_t at) { delete_among(state, at, SIZE_MAX); }

void delete_short_runs(Shrinking& state, std::size_t at) {
  const Outline& outline = state.outline();
  if (!is_list(*outline[at].shape)) return;
  for (std::size_t length = 2; length <= longest_short_run; ++length) {
    for (std::size_t start = first_movable(*outline[at].shape); start + length <= outline[at].node.count;) {
      if (!delete_run(state, at, start, length)) {
        ++start;
      } else if (!state.follow(at)) {
        return;
      }
    }
  }
}

void delete_pairs(Shrinking& state, std::size_t at) {
  const Outline& outline = state.outline();
  if (!is_list(*outline[at].shape)) return;
  for (std::size_t first = first_movable(*outline[at].shape);
       first < outline[at].node.count && can_lose(outline[at], 2);) {
    if (!delete_pair_from(state, at, first)) {
      ++first;
    } else if (!state.follow(at)) {
      return;
    }
  }
}

void simplify_runs(Shrinking& state, std::size_t at) {
  const Place& place = state.outline()[at];
  if (!is_list(*place.shape) || is_step(*place.shape) || place.node.count == 0) return;
  const Node simplest = *state.outline().element_shape(at).simplest;
  for_each_run(state, at, [&](const Place& list, std::size_t start, std::size_t length) {
    std::size_t simple = 0;
    while (simple < length && same_tree(element(list.node, start + simple), simplest)) ++simple;
    return simple < length &&
           state.improves(at, with_run(list.node, start, length, std::vector(length, simplest)));
  });
}

void join_lists(Shrinking& state, std::size_t at) {
  const Shape& shape = *state.outline()[at].shape;
  if (shape.kind != Kind::sequence || !is_list(*shape.parts[0]) || is_source(shape)) return;
  for_each_run(state, at, [&](const Place& list, std::size_t start, std::size_t length) {
    // A single element is joined to the one after it.
    length = std::max<std::size_t>(length, 2);
    if (start + length > list.node.count || !can_lose(list, length - 1)) return false;
    std::vector<Node> all;
    for (const Node& inner : children(list.node).subspan(start, length)) {
      if (inner.form == Form::held) return false;
      for (std::size_t i = 0; i < inner.count; ++i) all.push_back(element(inner, i));
    }
    const Node& first = list.node.items[start];
    const Node joined = with_run(first, 0, first.count, all);
    return all.size() <= shape.parts[0]->high &&
           state.improves(at, with_run(list.node, start, length, {&joined, 1}));
  });
}

void sort_elements(Shrinking& state, std::size_t at) {
  const Place& place = state.outline()[at];
  if (!is_list(*place.shape) || is_step(*place.shape) || place.node.count < 2) return;
  const auto simpler = [&](const Node& a, const Node& b) {
    return compare_values(a, b, state.outline().element_shape(at)) < 0;
  };
  for_each_run(state, at, [&](const Place& list, std::size_t start, std::size_t length) {
    std::vector<Node> run;
    for (std::size_t i = 0; i < length; ++i) run.push_back(element(list.node, start + i));
    if (std::ranges::is_sorted(run, simpler)) return false;
    std::ranges::stable_sort(run, simpler);
    return state.improves(at, with_run(list.node, start, length, run));
  });
}

}  // namespace coppice::detail::shrinking
