// The table of mutations.
#include "mutate/mutation.hpp"

namespace coppice::detail {
namespace {

bool is_anything(const Shape& shape) { return shape.kind != Kind::draw; }
bool is_number(const Shape& shape) { return shape.kind == Kind::integer || shape.kind == Kind::floating; }
bool is_bytes(const Shape& shape) { return shape.kind == Kind::bytes; }
bool is_number_or_bytes(const Shape& shape) { return is_number(shape) || is_bytes(shape); }
bool has_runs(const Shape& shape) { return shape.kind == Kind::bytes || shape.kind == Kind::sequence; }
bool is_choice(const Shape& shape) { return shape.kind == Kind::choice; }
bool is_recursive(const Shape& shape) { return shape.recursive; }

// The weights are guesses, checked only by the ablation benchmark.
constexpr Mutation mutation_table[] = {
    {"step", step_number, is_number, 5},
    {"flip-bit", flip_bit, is_number, 2},
    {boundary_technique, boundary_number, is_number, 2},
    {"constant", insert_constant, is_number_or_bytes, 2},
    {"edit-byte", edit_byte, is_bytes, 12},
    {"edit-integer", edit_integer_in_bytes, is_bytes, 2},
    {"word", insert_word, is_bytes, 3},
    {"tokens", edit_tokens, is_bytes, 8},
    {"insert-run", insert_run, has_runs, 5},
    {"delete-run", delete_run, has_runs, 5},
    {"duplicate-run", duplicate_run, has_runs, 6},
    {"swap-runs", swap_runs, has_runs, 2},
    {"splice-run", splice_run, has_runs, 4},
    {"regenerate", regenerate, is_anything, 3},
    {"copy", copy_within, is_anything, 3},
    {"splice", splice, is_anything, 1},
    {"switch", switch_alternative, is_choice, 5},
    {"grow", grow, is_recursive, 4},
    {"hoist", hoist, is_recursive, 1},
};

}  // namespace

std::span<const Mutation> mutations() { return mutation_table; }

}  // namespace coppice::detail
