#include "shrink/order.hpp"

#include <cmath>
#include <tuple>

#include "tree/nodes.hpp"
#include "tree/scalars.hpp"
#include "tree/sentence.hpp"
#include "tree/size.hpp"

namespace coppice::detail::shrinking {
namespace {

// Whole numbers, fractions, infinities, NaNs; each by magnitude, and positive first.
auto float_rank(const Shape& shape, std::uint64_t bits) {
  const double value = float_value(shape, bits);
  const std::uint64_t sign = std::uint64_t{1} << (shape.width - 1);
  const std::uint64_t quiet = std::uint64_t{1} << (shape.width == 32 ? 22 : 51);
  if (std::isnan(value)) return std::tuple(3, (bits & ~sign) ^ quiet, bits & sign);
  return std::tuple(std::isinf(value) ? 2 : value == std::trunc(value) ? 0 : 1, bits & ~sign, bits & sign);
}

std::strong_ordering compare_bytes(std::string_view a, std::string_view b, std::string_view order) {
  const auto [in_a, in_b] = std::ranges::mismatch(a, b);
  return in_a == a.end() ? std::strong_ordering::equal : order.find(*in_a) <=> order.find(*in_b);
}

std::strong_ordering compare_children(const Node& a, const Node& b, const Shape& shape) {
  for (std::size_t i = 0; i < children(a).size(); ++i) {
    const Shape* part = child_shape(shape, a, i);
    if (part != child_shape(shape, b, i)) return a.items[key_item].bits <=> b.items[key_item].bits;
    if (part == nullptr) continue;
    if (const auto order = compare_values(a.items[i], b.items[i], *part); order != 0) return order;
  }
  return std::strong_ordering::equal;
}

}  // namespace

std::strong_ordering compare_values(const Node& a, const Node& b, const Shape& shape) {
  if (a.form == Form::held || b.form == Form::held) return Form{a.form} <=> Form{b.form};
  if (shape.style == Style::sentence && a.items != b.items) {
    const std::string first = text_of(a, shape);
    const std::string second = text_of(b, shape);
    if (first.size() != second.size()) return first.size() <=> second.size();
    return compare_bytes(first, second, byte_order(shape));
  }
  if (a.count != b.count) return a.count <=> b.count;  // Lengths, or alternatives.
  if (a.bits == b.bits) return std::strong_ordering::equal;
  switch (shape.kind) {
    case Kind::integer:
    case Kind::enumeration: return rank_of(shape, a.bits) <=> rank_of(shape, b.bits);
    case Kind::floating: return float_rank(shape, a.bits) <=> float_rank(shape, b.bits);
    case Kind::bytes: return compare_bytes(bytes_of(a), bytes_of(b), byte_order(shape));
    default: return compare_children(a, b, shape);
  }
}

bool is_simpler(const Node& a, const Node& b, const Shape& shape) {
  const auto by_size = size_of(a, shape) <=> size_of(b, shape);
  return by_size != 0 ? by_size < 0 : compare_values(a, b, shape) < 0;
}

}  // namespace coppice::detail::shrinking
