// Runs of elements, alike for sequences and for packed bytes. A run is itself a list node or a bytes node.
#pragma once

#include <optional>

#include "tree/random.hpp"
#include "tree/shape.hpp"

namespace coppice::detail {

Node run_of(const Node& node, std::size_t at, std::size_t count);  // Its weight is not set.
Node repeated(const Node& run, std::size_t count);                 // To `count` elements.

// Cuts off what exceeds the greatest length. Nothing if the result would be too short.
std::optional<Node> replace_run(const Node& node, const Shape& shape, std::size_t at, std::size_t removed,
                                const Node& run);

// Inserts a run somewhere, or writes it over what is there.
std::optional<Node> put_run(const Node& node, const Shape& shape, const Node& run, Random& random);

// Lengthens with copies and fresh elements, or cuts.
std::optional<Node> resized(const Node& node, const Shape& shape, std::uint64_t count, Random& random);

std::size_t bytes_needed(std::uint64_t value);  // 1, 2, 4 or 8.
Node integer_bytes(std::uint64_t value, std::size_t count, bool big_endian);

}  // namespace coppice::detail
