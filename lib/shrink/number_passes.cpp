// Passes that lower integers, enumerators and bytes, alone or against one another.
#include <bit>

#include "shrink/numbers.hpp"
#include "shrink/passes.hpp"
#include "shrink/runs.hpp"
#include "tree/scalars.hpp"

namespace coppice::detail::shrinking {
namespace {

// Guesses. The long scan covers every byte, and is kept for small trees, where it is cheap.
constexpr std::uint64_t short_scan = 12;
constexpr std::uint64_t long_scan = 256;
constexpr std::size_t most_numbers_for_long_scan = 16;
constexpr std::size_t most_partners = 6;
constexpr std::uint64_t most_raises = 4;

bool has_few_numbers(const Outline& outline) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < outline.size() && count <= most_numbers_for_long_scan; ++at) {
    if (is_number(*outline[at].shape) && !is_simplest(outline[at])) ++count;
  }
  return count <= most_numbers_for_long_scan;
}

// Bisection has found the minimum if the failure goes on above it. An isolated value says nothing of others.
std::uint64_t scan_length(Shrinking& state, std::size_t at) {
  const Number number(state.outline()[at]);
  if (number.distance <= short_scan / 2 || !has_few_numbers(state.outline())) return short_scan;
  if (number.shape.kind == Kind::enumeration) return long_scan;
  for (std::uint64_t gap = 1; gap < long_scan; ++gap) {
    const Point next = number.value + number.side * Point{gap};
    const auto verdict = number.admits(next) ? state.probe(at, number.node_at(next)) : Verdict::failed;
    if (verdict == Verdict::failed) return std::max(gap, short_scan);
    if (verdict == Verdict::passed) break;
  }
  return long_scan;
}

bool descend_by(Shrinking& state, std::size_t at, std::uint64_t stride) {
  const Number number(state.outline()[at]);
  const auto attempt = [&](std::uint64_t strides) {
    return state.replace(at, number.node_at(number.point_at(number.distance % stride + strides * stride)));
  };
  const std::uint64_t strides = number.distance / stride;
  if (strides == 0 || attempt(strides - 1) != Outcome::improved) return false;
  find_least(strides - 1, attempt);
  return true;
}

// Moves the number at `at` towards its origin, and each of `others` as far: the same way if `direction` is 1,
// the opposite way if it is -1.
bool shift(Shrinking& state, std::size_t at, std::span<const std::size_t> others, int direction) {
  const Outline& outline = state.outline();
  const Number leader(outline[at]);
  const int way = -leader.side * direction;
  Point room = leader.distance;
  for (const std::size_t other : others) {
    const Number follower(outline[other]);
    room = std::min(room, way > 0 ? follower.highest - follower.value : follower.value - follower.lowest);
  }
  const auto move_by = [&](Point amount) {
    std::vector<Edit> edits{{at, leader.node_at(leader.value - leader.side * amount)}};
    for (const std::size_t other : others) {
      const Number follower(outline[other]);
      edits.push_back({other, follower.node_at(follower.value + way * amount)});
    }
    return state.attempt(std::move(edits));
  };
  // Going all the way may overflow a follower, which keeps a wrapping sum as it is.
  if (move_by(leader.distance) == Outcome::improved) return true;
  if (room == 0) return false;
  if (move_by(room) == Outcome::improved) return true;
  Point least = 1;
  Outcome outcome = move_by(least);
  while (outcome == Outcome::discarded && least < std::min<Point>(room, short_scan))
    outcome = move_by(++least);
  if (outcome != Outcome::improved) return false;
  find_least(static_cast<std::uint64_t>(room - least),
             [&](std::uint64_t left) { return move_by(room - left); });
  return true;
}

// Offers `change` each of the next few numbers of the same kind as the one at `at`.
void for_each_partner(Shrinking& state, std::size_t at,
                      const std::function<bool(std::size_t other)>& change) {
  const Outline& outline = state.outline();
  if (!is_number(*outline[at].shape)) return;
  std::size_t partners = 0;
  for (std::size_t other = at + 1; other < outline.size() && partners < most_partners; ++other) {
    const Shape& shape = *outline[other].shape;
    if (shape.kind != outline[at].shape->kind) continue;
    if (shape.kind == Kind::enumeration && shape.key != outline[at].shape->key) continue;
    ++partners;
    if (change(other) && (!state.follow(at) || is_simplest(outline[at]))) return;
  }
}

// Removes the element at `first`, and adds one of its integers to the same one in the element after it.
bool add_to_next(Shrinking& state, std::size_t first) {
  const Outline& outline = state.outline();
  const std::size_t second = outline[first].end;
  if (outline[second].end - second != second - first) return false;
  for (std::size_t from = first, to = second; from < second; ++from, ++to) {
    if (outline[from].shape->key != outline[to].shape->key || outline[from].label != outline[to].label) break;
    if (outline[from].shape->kind != Kind::integer) continue;
    const Number receiver(outline[to]);
    const Point sum = receiver.value + Number(outline[from]).value;
    if (receiver.admits(sum) && state.improves({{first, nothing}, {to, receiver.node_at(sum)}})) return true;
  }
  return false;
}

}  // namespace

void lower_number(Shrinking& state, std::size_t at) {
  const Place& place = state.outline()[at];
  if (!is_number(*place.shape)) return;
  const Number number(place);
  const auto attempt = [&](std::uint64_t distance) {
    return state.replace(at, number.node_at(number.point_at(distance)));
  };
  if (attempt(0) == Outcome::improved) return;
  if (state.improves(at, scalar_node(state.last_settled(number.shape)))) {
    if (state.follow(at) && !is_simplest(state.outline()[at])) lower_number(state, at);
    return;
  }
  std::uint64_t distance = number.distance;
  if (!state.is_settled(number.shape, place.node.bits)) {
    distance = find_least(distance, attempt);
  } else if (attempt(1) == Outcome::improved) {
    distance = 1;
  } else if (attempt(distance - 1) == Outcome::improved) {
    distance = find_least(distance - 1, attempt);
  }
  state.settle(number.shape, number.node_at(number.point_at(distance)).bits);
  // The next simpler value is on the other side of the origin.
  const Point mirrored = number.side < 0 ? number.origin + distance : number.origin - distance + 1;
  if (number.admits(mirrored)) state.replace(at, number.node_at(mirrored));
}

void try_first_ranks(Shrinking& state, std::size_t at) {
  const Place& place = state.outline()[at];
  if (!is_number(*place.shape)) return;
  const std::uint64_t end = std::min(rank_of(*place.shape, place.node.bits), scan_length(state, at));
  for (std::uint64_t rank = 0; rank < end; ++rank) {
    if (state.improves(at, scalar_node(scalar_at_rank(*place.shape, rank)))) return;
  }
}

void clear_bits(Shrinking& state, std::size_t at) {
  if (state.outline()[at].shape->kind != Kind::integer) return;
  const Number number(state.outline()[at]);
  const int sign = number.value < 0 ? -1 : 1;
  const auto becomes = [&](std::uint64_t magnitude) {
    const Point point = sign * Point{magnitude};
    return number.admits(point) && state.improves(at, number.node_at(point));
  };
  auto magnitude = static_cast<std::uint64_t>(sign * number.value);
  for (std::uint64_t bit = std::bit_floor(magnitude); bit > 0; bit /= 2) {
    if ((magnitude & bit) != 0 && becomes(magnitude & ~bit)) magnitude &= ~bit;
  }
  // A negative number may fail for its low bits alone.
  for (unsigned width = 8; sign < 0 && width < number.shape.width; width *= 2) {
    const std::uint64_t low_bits = extend(state.outline()[at].node.bits, width, false);
    if (number.admits(low_bits) && state.improves(at, scalar_node(low_bits))) return;
  }
}

void lower_by_strides(Shrinking& state, std::size_t at) {
  if (state.outline()[at].shape->kind != Kind::integer) return;
  const std::uint64_t distance = Number(state.outline()[at]).distance;
  const std::uint64_t longest = std::min(distance, scan_length(state, at));
  for (std::uint64_t stride = 2; stride <= longest; ++stride) {
    if (descend_by(state, at, stride)) return;
  }
  for (const Point base : {10, 16, 60}) {
    for (Point stride = base; stride <= distance; stride *= base) {
      if (descend_by(state, at, static_cast<std::uint64_t>(stride))) return;
    }
  }
}

void subtract_offset(Shrinking& state, std::size_t at) {
  for_each_partner(state, at, [&](std::size_t other) {
    const Number partner(state.outline()[other]);
    return partner.distance > 0 && partner.side == Number(state.outline()[at]).side &&
           shift(state, at, {&other, 1}, 1);
  });
}

void subtract_from_all(Shrinking& state, std::size_t at) {
  const Outline& outline = state.outline();
  std::vector<std::size_t> integers;
  for (std::size_t inner = at + 1; inner < outline[at].end; ++inner) {
    if (outline[inner].shape->kind == Kind::integer && !is_simplest(outline[inner]))
      integers.push_back(inner);
  }
  if (integers.size() > 1) shift(state, integers[0], std::span(integers).subspan(1), 1);
}

void move_magnitude(Shrinking& state, std::size_t at) {
  if (state.outline()[at].shape->kind != Kind::integer) return;
  for_each_partner(state, at, [&](std::size_t other) { return shift(state, at, {&other, 1}, -1); });
}

// One step is enough: the main passes take it from there.
void trade_with_partner(Shrinking& state, std::size_t at) {
  if (state.outline()[at].shape->kind != Kind::integer) return;
  for_each_partner(state, at, [&](std::size_t other) {
    const Number number(state.outline()[at]);
    const Number partner(state.outline()[other]);
    const auto trades = [&](Point point) {
      return partner.admits(point) && state.improves({{at, number.node_at(number.value - number.side)},
                                                      {other, partner.node_at(point)}});
    };
    return trades(partner.value - number.side) ||
           (partner.distance > 0 && trades(partner.side > 0 ? partner.highest : partner.lowest));
  });
}

void add_up_neighbours(Shrinking& state, std::size_t at) {
  const Outline& outline = state.outline();
  const Shape& shape = *outline[at].shape;
  if (shape.kind != Kind::sequence || is_step(shape)) return;
  for (std::size_t first = at + 1; first < outline[at].end && outline[first].end < outline[at].end &&
                                   outline[at].node.count > shape.low;) {
    // Of many equal neighbours only the last two are tried, as each try copies the list.
    const std::size_t index = outline[first].index;
    if (index < first_movable(shape) || same_runs(outline[at].node, index, index + 1, 2) ||
        !add_to_next(state, first)) {
      first = outline[first].end;
    } else if (!state.follow(at)) {
      return;
    }
  }
}

void shorten_and_raise(Shrinking& state, std::size_t at) {
  const Place& list = state.outline()[at];
  if (!is_list(*list.shape) || list.node.count < 2 || list.node.count == list.shape->low) return;
  const Shape& part = state.outline().element_shape(at);
  if (!is_number(part)) return;
  for (std::uint64_t rank = 1; rank <= std::min(last_rank(part), most_raises); ++rank) {
    const Node raised = scalar_node(scalar_at_rank(part, rank));
    if (state.improves(at, with_run(list.node, list.node.count - 2, 2, {&raised, 1}))) return;
  }
}

}  // namespace coppice::detail::shrinking
