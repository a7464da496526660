#include "tree/numbering.hpp"

#include "tree/generate.hpp"
#include "tree/nodes.hpp"
#include "tree/scalars.hpp"

namespace coppice::detail {
namespace {

// Counts through the shortest strings first.
Node nth_bytes(const Shape& shape, std::uint64_t n) {
  const std::string_view order = byte_order(shape).substr(0, shape.style == Style::utf8 ? 128 : 256);
  std::string text(shape.low, order[0]);
  for (std::size_t at = text.size(); at > 0 && n > 0; n /= order.size()) text[--at] = order[n % order.size()];
  for (; n > 0 && text.size() < shape.high; n = (n - 1) / order.size())
    text.insert(0, 1, order[(n - 1) % order.size()]);
  return bytes_node(text);
}

}  // namespace

Node nth_tree(const Shape& shape, std::uint64_t n) {
  if (n == 0) return *shape.simplest;
  if (shape.kind == Kind::bytes) return nth_bytes(shape, n);
  if (shape.kind == Kind::floating) {
    const std::uint64_t bits =
        float_bits(shape, float_value(shape, shape.simplest->bits) + static_cast<double>(n));
    if (admits_scalar(shape, bits)) return scalar_node(bits);
  } else if (is_scalar(shape) && n <= last_rank(shape)) {
    return scalar_node(scalar_at_rank(shape, n));
  } else if (shape.kind == Kind::filter) {
    return list_of({nth_tree(*shape.parts[0], n)});
  }
  Random random(n);
  const Habits uniform{false, false, false};
  return TreeMaker(random, uniform).make(shape, static_cast<std::uint32_t>(1 + n / 4 % 64));
}

}  // namespace coppice::detail
