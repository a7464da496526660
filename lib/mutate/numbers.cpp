// Mutations of integers and floats.
#include <cmath>

#include "mutate/mutation.hpp"
#include "mutate/runs.hpp"
#include "tree/scalars.hpp"

namespace coppice::detail {
namespace {

std::optional<Node> if_admitted(const Shape& shape, std::uint64_t bits) {
  if (!admits_scalar(shape, bits)) return std::nullopt;
  return scalar_node(bits);
}

std::uint64_t step_float_bits(const Shape& shape, std::uint64_t bits, std::int64_t step, Random& random) {
  const double value = float_value(shape, bits);
  switch (random.below(5)) {
    case 0: return extend(bits + static_cast<std::uint64_t>(step), shape.width, false);
    case 1: return float_bits(shape, value + static_cast<double>(step));
    case 2: return float_bits(shape, std::ldexp(value, static_cast<int>(step)));
    case 3:
      return float_bits(shape,
                        value * (1 + std::ldexp(random.unit() - 0.5, -static_cast<int>(random.below(24)))));
    default: {
      // Towards a rounder number, or just below one.
      const std::uint64_t low_bits = (std::uint64_t{1} << random.below(shape.width == 32 ? 24 : 53)) - 1;
      return step > 0 ? bits | low_bits : bits & ~low_bits;
    }
  }
}

}  // namespace

std::optional<Node> step_number(const MutationContext& context, const Node& node, const Shape& shape) {
  Random& random = context.random;
  const bool far = shape.kind == Kind::integer && random.one_in(span_of(shape) > 0xffff ? 3 : 8);
  const std::uint64_t distance = 1 + random.skewed(far ? span_of(shape) / 2 : 15);
  const std::uint64_t step = random.one_in(2) ? distance : -distance;
  if (shape.kind == Kind::floating) {
    return if_admitted(shape, step_float_bits(shape, node.bits, static_cast<std::int64_t>(step), random));
  }
  return if_admitted(shape, in_range(shape, node.bits + step) ? node.bits + step : node.bits - step);
}

std::optional<Node> flip_bit(const MutationContext& context, const Node& node, const Shape& shape) {
  const bool is_float = shape.kind == Kind::floating;
  const std::uint64_t bit = context.random.below(is_float ? shape.width : std::bit_width(span_of(shape)));
  return if_admitted(shape,
                     extend(node.bits ^ std::uint64_t{1} << bit, shape.width, shape.is_signed && !is_float));
}

std::optional<Node> boundary_number(const MutationContext& context, const Node&, const Shape& shape) {
  return scalar_node(boundary_scalar(shape, context.random));
}

std::optional<Node> insert_constant(const MutationContext& context, const Node& node, const Shape& shape) {
  Random& random = context.random;
  if (context.dictionary.numbers.empty()) return std::nullopt;
  const std::uint64_t constant =
      random.pick(context.dictionary.numbers) + (random.one_in(4) ? random.below(3) - 1 : 0);
  if (shape.kind == Kind::bytes) {
    return put_run(node, shape, integer_bytes(constant, bytes_needed(constant), random.one_in(2)), random);
  }
  return if_admitted(shape, extend(constant, shape.width, shape.is_signed && shape.kind == Kind::integer));
}

}  // namespace coppice::detail
