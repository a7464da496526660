// The passes. Each is called for every place that is not yet at its simplest, and returns at once from a
// place that is not of its kind. The table in shrinker.cpp gives their order.
#pragma once

#include <cstddef>

#include "shrink/shrinking.hpp"

namespace coppice::detail::shrinking {

// list_passes.cpp
void delete_long_runs(Shrinking& state, std::size_t at);   // [1, 2, 3, 4] -> [1, 2]
void delete_runs(Shrinking& state, std::size_t at);        // [1, 2, 3, 4] -> [1, 2, 4]
void delete_short_runs(Shrinking& state, std::size_t at);  // "a<b>c" -> "ac"
void delete_pairs(Shrinking& state, std::size_t at);       // [push, get, pop] -> [get]
void simplify_runs(Shrinking& state, std::size_t at);      // [7, 8, 9, 5] -> [0, 0, 9, 5]
void join_lists(Shrinking& state, std::size_t at);         // [[1], [2]] -> [[1, 2]]
void sort_elements(Shrinking& state, std::size_t at);      // [2, 0, 1] -> [0, 1, 2]

// reference_passes.cpp
void delete_with_length(Shrinking& state, std::size_t at);   // (3, [0, 0, 9]) -> (1, [9])
void delete_with_indices(Shrinking& state, std::size_t at);  // [0, 2, 1] -> [1, 0]

// step_passes.cpp
void replace_steps(Shrinking& state, std::size_t at);  // [write 7, sync] -> [write_through 7]

// tree_passes.cpp
void use_simplest(Shrinking& state, std::size_t at);        // (4, "x") -> (0, "")
void hoist_descendant(Shrinking& state, std::size_t at);    // 1 + (2 / 0) -> 2 / 0
void change_alternative(Shrinking& state, std::size_t at);  // 3 / 4 -> 3 + 4
void swap_parts(Shrinking& state, std::size_t at);          // ([5], []) -> ([], [5])
void rearrange_tree(Shrinking& state, std::size_t at);      // (a + b) * c -> b * (c + a)
void move_elements(Shrinking& state, std::size_t at);       // ("ab", "c") -> ("a", "bc")

// number_passes.cpp
void lower_number(Shrinking& state, std::size_t at);        // 7041 -> 900
void try_first_ranks(Shrinking& state, std::size_t at);     // 11 -> -3
void clear_bits(Shrinking& state, std::size_t at);          // 0x1d4 -> 0x104
void lower_by_strides(Shrinking& state, std::size_t at);    // 7003 -> 3
void subtract_offset(Shrinking& state, std::size_t at);     // (510, 509) -> (10, 9)
void subtract_from_all(Shrinking& state, std::size_t at);   // [70, 71, 72] -> [0, 1, 2]
void move_magnitude(Shrinking& state, std::size_t at);      // (60, 40) -> (0, 100)
void trade_with_partner(Shrinking& state, std::size_t at);  // (50, 100) -> (49, 1000)
void shorten_and_raise(Shrinking& state, std::size_t at);   // "aa" -> "b"
void add_up_neighbours(Shrinking& state, std::size_t at);   // [wait 1, wait 5] -> [wait 6]

// text_passes.cpp
void delete_text(Shrinking& state, std::size_t at);  // "[1,[2]]" -> "[1,2]"
void lower_text(Shrinking& state, std::size_t at);   // "1.0" -> "1e0"

// encoded_passes.cpp
void lower_float(Shrinking& state, std::size_t at);        // 1234.56 -> 101.0
void lower_code_points(Shrinking& state, std::size_t at);  // U+20AC -> U+0080

}  // namespace coppice::detail::shrinking
