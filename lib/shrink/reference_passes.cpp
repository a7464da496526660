// Passes that delete elements, and lower the numbers that count them or point past them.
#include <map>
#include <set>

#include "shrink/numbers.hpp"
#include "shrink/passes.hpp"
#include "shrink/runs.hpp"

namespace coppice::detail::shrinking {
namespace {

// Guesses that keep these passes from growing with the square of a long list.
constexpr std::size_t most_lengths = 3;
constexpr std::size_t furthest_length = 64;
constexpr std::size_t longest_list_with_indices = 128;
constexpr std::size_t most_thresholds = 8;

bool is_positive_integer(const Place& place) {
  return place.shape->kind == Kind::integer && Number(place).value > Number(place).origin;
}

// Whether the number at `at` may have chosen the generator of the later place `list`.
bool may_choose(const Outline& outline, std::size_t at, std::size_t list) {
  std::size_t common = at;
  while (!outline.is_within(list, common)) common = outline[common].parent;
  const Shape& shape = *outline[common].shape;
  return shape.kind == Kind::bind || is_step(shape);
}

// The nearest numbers before a list that may say how long it is.
std::vector<std::size_t> lengths_before(const Outline& outline, std::size_t list) {
  std::vector<std::size_t> lengths;
  for (std::size_t at = list; at-- > 0 && list - at <= furthest_length && lengths.size() < most_lengths;) {
    if (!is_positive_integer(outline[at])) continue;
    if (Number(outline[at]).value == outline[list].node.count || may_choose(outline, at, list)) {
      lengths.push_back(at);
    }
  }
  return lengths;
}

// Deletes `length` elements of a list, and takes `fewer` from the number at `counter`.
bool delete_counted(Shrinking& state, std::size_t list, std::size_t start, std::size_t length,
                    std::size_t counter, std::size_t fewer) {
  const Outline& outline = state.outline();
  if (counter >= outline.size() || !is_positive_integer(outline[counter])) return false;
  const Number number(outline[counter]);
  if (number.distance < fewer || same_runs(outline[list].node, start, start + length, length)) return false;
  std::vector<Edit> edits{{counter, number.node_at(number.value - fewer)}};
  if (outline.is_within(counter, list)) {
    const std::vector<std::size_t> elements = outline.children_of(list);
    for (std::size_t i = start; i < start + length; ++i) edits.push_back({elements[i], nothing});
  } else {
    edits.push_back({list, with_run(outline[list].node, start, length)});
  }
  return state.improves(std::move(edits));
}

// A draw that says how often a loop in the same step goes round. Each round makes `width` draws.
void delete_rounds(Shrinking& state, std::size_t step) {
  const Outline& outline = state.outline();
  for (std::size_t index = 0; index < std::min<std::size_t>(most_lengths, outline[step].node.count);
       ++index) {
    const std::size_t counter = outline.children_of(step)[index] + 1;
    if (!outline.is_within(counter, step) || !is_positive_integer(outline[counter])) continue;
    const auto width =
        static_cast<std::size_t>((outline[step].node.count - index - 1) / Number(outline[counter]).value);
    if (width == 0) continue;
    for_each_run(state, step, [&](const Place& list, std::size_t start, std::size_t length) {
      const std::size_t rounds = (length + width - 1) / width;
      return start > index && start + rounds * width <= list.node.count &&
             delete_counted(state, step, start, rounds * width, counter, rounds);
    });
    if (step >= outline.size() || !is_step(*outline[step].shape)) return;
  }
}

// Groups of numbers that may point into a list of `count` elements: those with one label or else one shape,
// and all the draws that cannot reach beyond the list.
std::vector<std::vector<std::size_t>> index_groups(const Outline& outline, std::size_t count) {
  std::map<std::uint64_t, std::vector<std::size_t>> by_role;
  for (std::size_t at = 0; at < outline.size(); ++at) {
    const Place& place = outline[at];
    if (!is_number(*place.shape) || !place.shape->values.empty()) continue;
    const Number number(place);
    if (number.value <= number.origin || number.value > count) continue;
    by_role[place.label != 0 ? place.label : place.shape->key].push_back(at);
    // The first draw of a step says what the step does.
    const bool is_argument = place.label != 0 && outline[place.parent].index > 0;
    if (is_argument && number.highest < count) by_role[0].push_back(at);
  }
  std::vector<std::vector<std::size_t>> groups;
  for (auto& [role, group] : by_role) groups.push_back(std::move(group));
  return groups;
}

// Deletes the element at `at`, and lowers those of `indices` that are at least `threshold`.
bool delete_and_renumber(Shrinking& state, std::size_t at, std::span<const std::size_t> indices,
                         Point threshold) {
  std::vector<Edit> edits{{at, nothing}};
  for (const std::size_t index : indices) {
    const Number number(state.outline()[index]);
    if (number.value >= threshold) edits.push_back({index, number.node_at(number.value - 1)});
  }
  return state.improves(std::move(edits));
}

bool delete_indexed(Shrinking& state, std::size_t at, std::span<const std::size_t> indices) {
  const Outline& outline = state.outline();
  const Point position = outline[at].index;
  if (delete_and_renumber(state, at, indices, position + 1)) return true;
  if (is_scalar(*outline[at].shape)) return false;
  // Later operations may count only the elements that made a result, and which one this made is unknown.
  const std::span later(std::ranges::lower_bound(indices, outline[at].end), indices.end());
  std::set<Point> thresholds;
  for (const std::size_t index : later) {
    const Point value = Number(outline[index]).value;
    if (thresholds.size() < most_thresholds) thresholds.insert(value);
  }
  return std::ranges::any_of(thresholds,
                             [&](Point least) { return delete_and_renumber(state, at, later, least); });
}

}  // namespace

void delete_with_length(Shrinking& state, std::size_t at) {
  const Outline& outline = state.outline();
  const Shape& shape = *outline[at].shape;
  if (!is_list(shape) || is_source(shape)) return;
  if (is_step(shape)) return delete_rounds(state, at);
  for (const std::size_t counter : lengths_before(outline, at)) {
    for_each_run(state, at, [&](const Place&, std::size_t start, std::size_t length) {
      return delete_counted(state, at, start, length, counter, length);
    });
    if (at >= outline.size() || !is_list(*outline[at].shape)) return;
  }
}

void delete_with_indices(Shrinking& state, std::size_t at) {
  const Outline& outline = state.outline();
  const Shape& shape = *outline[at].shape;
  if (!is_list(shape) || is_step(shape) || outline[at].node.count > longest_list_with_indices) return;
  for (std::size_t index = first_movable(shape);
       index < outline[at].node.count && outline[at].node.count > shape.low;) {
    const std::size_t doomed = outline.children_of(at)[index];
    const auto deletes = [&](const auto& indices) { return delete_indexed(state, doomed, indices); };
    if (!std::ranges::any_of(index_groups(outline, outline[at].node.count), deletes)) {
      ++index;
    } else if (!state.follow(at)) {
      return;
    }
  }
}

}  // namespace coppice::detail::shrinking
