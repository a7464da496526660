// Trees as flat bytes, for the database and for messages. Parts with names are tagged, so that an old tree
// still means much the same after fields or alternatives were added or reordered.
#pragma once

#include <string>
#include <string_view>

#include "tree/shape.hpp"

namespace coppice::detail {

// `node` conforms to `shape`.
std::string encode_tree(const Node& node, const Shape& shape);

// Any bytes give a tree that conforms to `shape`, in scratch memory.
Node decode_tree(std::string_view bytes, const Shape& shape);

}  // namespace coppice::detail
