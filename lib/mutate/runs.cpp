// Mutations of runs of elements.
#include "mutate/runs.hpp"

#include "mutate/mutation.hpp"
#include "tree/scalars.hpp"

namespace coppice::detail {
namespace {

constexpr std::uint64_t max_resized_length = 1 << 16;

// The ends are where most inputs can grow.
std::size_t pick_gap(const Node& node, Random& random) {
  return random.one_in(4) ? node.count : random.up_to(node.count);
}

std::size_t pick_run_length(std::size_t most, Random& random) {
  return 1 + (random.one_in(2) ? 0 : random.skewed(most - 1));
}

Node pick_run(const Node& node, Random& random) {
  const std::size_t count = 1 + random.skewed(node.count - 1);
  return run_of(node, random.up_to(node.count - count), count);
}

Node fresh_run(const Shape& shape, std::size_t count, std::uint32_t size, Random& random, TreeMaker maker) {
  if (shape.kind == Kind::bytes) {
    std::uint8_t* bytes = new_bytes(count);
    const bool of_letters = random.one_in(2);
    for (std::size_t i = 0; i < count; ++i)
      bytes[i] = of_letters ? random_letter(shape, random, maker.habits()) : random_byte(shape, random);
    return wrap_bytes(bytes, count);
  }

  Node* items = new_items(count);
  for (std::size_t i = 0; i < count; ++i)
    items[i] = maker.make(*shape.parts[0], static_cast<std::uint32_t>(random.skewed(size)));
  return list_node(items, count);
}

Node joined(const Node& node, std::size_t at, std::size_t removed, const Node& run) {
  return node.form == Form::bytes ? spliced(node, at, removed, bytes_of(run))
                                  : spliced(node, at, removed, children(run));
}

}  // namespace

Node repeated(const Node& run, std::size_t count) {
  if (run.form == Form::bytes) {
    std::uint8_t* bytes = new_bytes(count);
    for (std::size_t i = 0; i < count; ++i) bytes[i] = i < run.count ? run.bytes[i] : bytes[i - run.count];
    return wrap_bytes(bytes, count);
  }
  Node* items = new_items(count);
  for (std::size_t i = 0; i < count; ++i) items[i] = i < run.count ? run.items[i] : items[i - run.count];
  return list_node(items, count);
}

Node run_of(const Node& node, std::size_t at, std::size_t count) {
  Node run = node;
  run.bytes += at * (node.form == Form::bytes ? 1 : sizeof(Node));
  run.count = static_cast<std::uint32_t>(count);
  return run;
}

std::optional<Node> replace_run(const Node& node, const Shape& shape, std::size_t at, std::size_t removed,
                                const Node& run) {
  const std::size_t count = node.count - removed + run.count;
  if (count < shape.low) return std::nullopt;
  Node result = joined(node, at, removed, run);
  const std::size_t most = std::max<std::size_t>(
      {usual_max_length(shape), node.count, std::min<std::size_t>(run.count, shape.high)});
  if (count > most) {
    // Keep the new run: cut the end, or the start if that is where the run is not.
    const std::size_t start = std::min(at + run.count > most ? at + run.count - most : 0, at);
    result = joined(run_of(result, start, most), 0, 0, run_of(run, 0, 0));
  }
  if (restricts_bytes(shape)) repair_bytes(shape, {const_cast<std::uint8_t*>(result.bytes), result.count});
  return result;
}

std::optional<Node> put_run(const Node& node, const Shape& shape, const Node& run, Random& random) {
  const std::size_t at = pick_gap(node, random);
  return replace_run(node, shape, at,
                     random.one_in(3) ? std::min<std::size_t>(run.count, node.count - at) : 0, run);
}

std::optional<Node> resized(const Node& node, const Shape& shape, std::uint64_t count, Random& random) {
  if (!in_range(shape, count) || count > max_resized_length) return std::nullopt;
  if (count <= node.count) return replace_run(node, shape, count, node.count - count, run_of(node, 0, 0));
  const std::size_t extra = count - node.count;
  const bool copies = node.count > 0 && random.one_in(2);
  const Node added = copies ? repeated(pick_run(node, random), extra)
                            : fresh_run(shape, extra, 4, random, TreeMaker(random, {}));
  return replace_run(node, shape, 0, node.count, joined(node, node.count, 0, added));
}

std::optional<Node> with_new_end(const MutationContext& context, const Node& node, const Shape& shape) {
  Random& random = context.random;
  const std::size_t cut = random.one_in(2) ? 0 : random.skewed(node.count);
  const std::size_t kept = node.count - cut;
  const std::size_t count =
      std::clamp<std::size_t>(kept + 1 + (random.one_in(2) ? 0 : random.skewed(7)), shape.low, shape.high);
  if (count == kept) return std::nullopt;
  return joined(node, kept, cut, fresh_run(shape, count - kept, context.size, random, context.maker()));
}

std::optional<Node> cropped(const MutationContext& context, const Node& node, const Shape& shape) {
  const bool has_runs = shape.kind == Kind::bytes || shape.kind == Kind::sequence;
  if (!has_runs || node.count <= shape.low || is_source(shape) || is_step(shape)) return std::nullopt;
  Random& random = context.random;
  const std::size_t kept = shape.low + random.below(node.count - shape.low);
  const std::size_t cut = node.count - kept;
  if (random.one_in(2)) return replace_run(node, shape, random.up_to(kept), cut, run_of(node, 0, 0));
  return replace_run(node, shape, 0, node.count, run_of(node, random.up_to(cut), kept));
}

std::size_t bytes_needed(std::uint64_t value) {
  return std::bit_ceil<std::size_t>((std::bit_width(value) + 7) / 8);
}

Node integer_bytes(std::uint64_t value, std::size_t count, bool big_endian) {
  std::uint8_t* bytes = new_bytes(count);
  for (std::size_t i = 0; i < count; ++i)
    bytes[big_endian ? count - 1 - i : i] = static_cast<std::uint8_t>(value >> 8 * i);
  return wrap_bytes(bytes, count);
}

std::optional<Node> insert_run(const MutationContext& context, const Node& node, const Shape& shape) {
  Random& random = context.random;
  if (is_step(shape)) return std::nullopt;
  const std::size_t count = pick_run_length(std::max<std::size_t>(8, node.count), random);
  const Node run = fresh_run(shape, count, context.size, random,
                             shape.kind == Kind::bytes ? TreeMaker(random, context.habits) : context.maker());
  return replace_run(node, shape, pick_gap(node, random), 0, run);
}

std::optional<Node> delete_run(const MutationContext& context, const Node& node, const Shape& shape) {
  if (node.count <= shape.low) return std::nullopt;
  const std::size_t count = pick_run_length(node.count - shape.low, context.random);
  const std::size_t at =
      context.random.one_in(4) ? node.count - count : context.random.up_to(node.count - count);
  return replace_run(node, shape, at, count, run_of(node, 0, 0));
}

std::optional<Node> duplicate_run(const MutationContext& context, const Node& node, const Shape& shape) {
  Random& random = context.random;
  if (node.count == 0) return std::nullopt;
  const Node run = pick_run(node, random);
  if (!random.one_in(4)) return put_run(node, shape, run, random);
  const std::size_t room = std::min<std::size_t>(usual_max_length(shape), 64 + 4 * std::size_t{node.count});
  const Node copies = repeated(run, run.count * (1 + random.skewed(room / run.count)));
  const auto at =
      static_cast<std::size_t>(run.bytes - node.bytes) / (node.form == Form::bytes ? 1 : sizeof(Node));
  return replace_run(node, shape, at, 0, copies);
}

std::optional<Node> swap_runs(const MutationContext& context, const Node& node, const Shape& shape) {
  Random& random = context.random;
  if (node.count < 2) return std::nullopt;
  // Two runs that touch, which moves one of them, or two elements anywhere.
  const std::size_t middle = 1 + random.below(node.count - 1);
  const std::size_t first = middle - 1 - random.skewed(middle - 1);
  const std::size_t end = middle + 1 + random.skewed(node.count - middle - 1);
  if (random.one_in(2)) {
    const Node swapped =
        joined(run_of(node, first, middle - first), 0, 0, run_of(node, middle, end - middle));
    return replace_run(node, shape, first, end - first, swapped);
  }
  return replace_run(joined(node, first, 1, run_of(node, end - 1, 1)), shape, end - 1, 1,
                     run_of(node, first, 1));
}

std::optional<Node> splice_run(const MutationContext& context, const Node& node, const Shape& shape) {
  Random& random = context.random;
  const std::optional<Node> other =
      find_part(random.one_in(4) ? context.root : context.donor, context.root_shape, shape, random);
  if (!other || other->count == 0) return std::nullopt;
  if (random.one_in(2)) return put_run(node, shape, pick_run(*other, random), random);
  const std::size_t at = pick_gap(node, random);
  const std::size_t from = random.one_in(2) ? 0 : random.below(other->count);
  return replace_run(node, shape, at, node.count - at, run_of(*other, from, other->count - from));
}

}  // namespace coppice::detail
