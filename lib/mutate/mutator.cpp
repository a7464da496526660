#include "mutate/mutator.hpp"

#include <algorithm>
#include <cmath>

#include "mutate/runs.hpp"
#include "tree/scalars.hpp"
#include "value/building.hpp"

namespace coppice::detail {
namespace {

constexpr int edit_attempts = 8;
constexpr int crop_attempts = 3;

// Guesses. A held part can only be lost, and an edit of text costs a parse.
constexpr std::uint64_t held_keeps = 16;
constexpr std::uint64_t edits_to_a_text_edit = 8;
constexpr std::uint64_t reweighing_period = 8192;

std::size_t ticket_list(const Shape& shape) {
  return static_cast<std::size_t>(shape.kind) * 2 + (shape.recursive ? 1 : 0);
}

// Within a recursion or a grammar every node is as likely as any other. Elsewhere a small field keeps a fair
// chance beside a large one.
std::uint32_t appeal(const Node& node, const Shape* shape, const Shape& parent) {
  if (shape == nullptr) return 0;
  if (is_scalar(*shape)) return shape->kind == Kind::floating || last_rank(*shape) > 0 ? 2 : 0;
  if (shape->kind == Kind::record && node.count == 0) return 0;
  if ((parent.recursive && shape->recursive) || shape->style == Style::syntax) return 2 * node.weight;
  return static_cast<std::uint32_t>(std::sqrt(9.0F * static_cast<float>(node.weight))) +
         (shape->elastic ? 4 : -2);
}

bool stops_at(const Node& node, const Shape& shape, Random& random) {
  if (children(node).empty()) return true;
  if (shape.style == Style::syntax && shape.kind == Kind::sequence && shape.high > 1)
    return random.below(node.weight) < 2 + node.count / 2;
  if (shape.recursive || shape.style == Style::syntax)
    return random.below(2 * node.weight) < (shape.kind == Kind::choice ? 6U : 3U);
  switch (shape.kind) {
    case Kind::sequence: return random.below(10) < (shape.low == shape.high || is_step(shape) ? 1U : 4U);
    case Kind::choice: return random.one_in(3);
    case Kind::record: return node.count > 1 && random.one_in(4 + node.weight);
    default: return false;
  }
}

std::size_t pick_child(const Node& node, const Shape& shape, Random& random) {
  const std::span<const Node> items = children(node);
  if (shape.kind == Kind::draw) return dependent_item;
  std::array<std::uint32_t, 16> totals;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  if (items.size() == 1) return 0;
  if (items.size() > totals.size() ||
      (shape.kind == Kind::sequence && !shape.recursive && shape.style != Style::syntax))
    return random.below(items.size());
  std::uint32_t total = 0;
  for (std::size_t i = 0; i < items.size(); ++i)
    totals[i] = total += appeal(items[i], child_shape(shape, node, i), shape);
  const std::uint64_t ticket = random.below(total);
  std::size_t index = 0;
  while (index + 1 < items.size() && totals[index] <= ticket) ++index;
  return index;
}

bool same_node(const Node& a, const Node& b) { return a.bits == b.bits && a.count == b.count; }

}  // namespace

Mutator::Mutator(const std::vector<std::string>& switched_off, bool adapts)
    : payoffs_(mutations().size()), adapts_(adapts) {
  for (const Mutation& mutation : mutations())
    enabled_.push_back(std::ranges::find(switched_off, mutation.name) == switched_off.end());
  reweigh();
}

Node Mutator::mutate(const MutationContext& context) {
  for (int attempt = 0; attempt < edit_attempts; ++attempt) {
    if (const std::optional<Node> edited = edit(context, context.root, context.root_shape)) return *edited;
  }
  return context.root;
}

std::optional<Node> Mutator::crop(const MutationContext& context) {
  const Override<bool> cropping(crops_, true);
  std::optional<Node> edited;
  for (int attempt = 0; attempt < crop_attempts && !edited; ++attempt)
    edited = edit(context, context.root, context.root_shape);
  return edited;
}

Node Mutator::mutate_after(const MutationContext& context, StreamPosition position) {
  const std::vector<const Shape*>& arguments = context.root_shape.parts;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (is_source(*arguments[i]))
      return with_child(context.root, i,
                        edit_stream_after(context, context.root.items[i], *arguments[i], position));
  }
  favours_end_ = true;
  const Node edited = mutate(context);
  favours_end_ = false;
  return edited;
}

Node Mutator::edit_stream_after(const MutationContext& context, const Node& source, const Shape& shape,
                                StreamPosition position) {
  Random& random = context.random;
  const std::size_t kept_steps = std::min<std::size_t>(position.step + 1, source.count);
  const Node later = list_of(children(source).subspan(kept_steps));
  // The rest of the step. It is the whole story in a body that never calls more().
  if (const Node& step = source.items[kept_steps - 1]; position.draw < step.count && random.one_in(3)) {
    const Node rest = list_of(children(step).subspan(position.draw));
    if (const std::optional<Node> edited = edit(context, rest, *shape.parts[0]))
      return with_child(source, kept_steps - 1, spliced(step, position.draw, rest.count, children(*edited)));
  }
  if (later.count > 0 && random.one_in(2)) {
    const std::optional<Node> edited = edit(context, later, shape);
    return edited ? replace_run(source, shape, kept_steps, later.count, *edited).value_or(source) : source;
  }
  // The body draws afresh whatever is cut off.
  const std::size_t last = kept_steps - 1 + (random.one_in(2) ? 0 : random.up_to(later.count));
  const std::span<const Node> draws = children(source.items[last]);
  const std::size_t first_free =
      last + 1 == kept_steps ? std::min<std::size_t>(position.draw, draws.size()) : 0;
  const std::size_t count =
      std::min<std::size_t>(last + 2 + random.skewed(std::max<std::size_t>(63, later.count)), shape.high);
  Node* steps = new_items(count);
  std::fill(std::copy_n(source.items, last, steps), steps + count, *shape.parts[0]->simplest);
  steps[last] =
      list_of(draws.first(first_free + (random.one_in(2) ? 0 : random.up_to(draws.size() - first_free))));
  return list_node(steps, count);
}

std::optional<Node> Mutator::edit(const MutationContext& context, const Node& node, const Shape& shape) {
  Random& random = context.random;
  if (node.form == Form::held)
    return random.one_in(held_keeps) ? regenerate(context, node, shape) : std::nullopt;
  if (shape.style == Style::sentence && random.one_in(edits_to_a_text_edit)) {
    if (const std::optional<Node> edited = edit_text(context, node, shape)) return edited;
  }
  const bool has_end =
      favours_end_ && (shape.kind == Kind::sequence || shape.kind == Kind::bytes) && !shape.recursive;
  if (has_end && !random.one_in(3)) {
    if (const std::optional<Node> edited = with_new_end(context, node, shape)) return edited;
  }
  if (stops_at(node, shape, random))
    return crops_ ? cropped(context, node, shape) : edit_here(context, node, shape);
  const std::size_t index =
      has_end ? node.count - 1 - random.skewed(node.count - 1) : pick_child(node, shape, random);
  const Shape* part = child_shape(shape, node, index);
  const std::optional<Node> child = part != nullptr ? edit(context, node.items[index], *part) : std::nullopt;
  if (!child) return std::nullopt;
  return with_child(node, index, *child);
}

std::optional<Node> Mutator::edit_here(const MutationContext& context, const Node& node, const Shape& shape) {
  const std::vector<std::uint8_t>& tickets = tickets_[ticket_list(shape)];
  for (int attempt = 0; attempt < 3 && !tickets.empty(); ++attempt) {
    const std::uint8_t index = context.random.pick(tickets);
    const std::optional<Node> edited = mutations()[index].apply(context, node, shape);
    if (!edited || same_node(*edited, node)) continue;
    used_ |= std::uint64_t{1} << index;
    return edited;
  }
  return std::nullopt;
}

void Mutator::settle(bool found) {
  for (; used_ != 0; used_ &= used_ - 1) {
    Payoff& payoff = payoffs_[static_cast<std::size_t>(std::countr_zero(used_))];
    ++payoff.uses;
    payoff.finds += found ? 1 : 0;
  }
  if (++settled_ % reweighing_period == 0 && adapts_) reweigh();
}

// A mutation's weight follows its finds for each use, but only so far: what finds coverage need not find the
// bug.
void Mutator::reweigh() {
  Payoff all{1, 1};
  for (const Payoff& payoff : payoffs_) all = {all.uses + payoff.uses, all.finds + payoff.finds};
  const double mean_rate = static_cast<double>(all.finds) / static_cast<double>(all.uses);
  Shape shape;
  for (std::size_t list = 0; list < tickets_.size(); ++list) {
    shape.kind = static_cast<Kind>(list / 2);
    shape.recursive = list % 2 == 1;
    tickets_[list].clear();
    for (std::size_t i = 0; i < payoffs_.size(); ++i) {
      if (!enabled_[i] || !mutations()[i].suits(shape)) continue;
      const double merit = (static_cast<double>(payoffs_[i].finds) + 8) /
                           (static_cast<double>(payoffs_[i].uses) * mean_rate + 8);
      const auto count = static_cast<std::size_t>(4 * mutations()[i].weight * std::clamp(merit, 0.5, 2.0));
      tickets_[list].insert(tickets_[list].end(), count, static_cast<std::uint8_t>(i));
    }
  }
}

}  // namespace coppice::detail
