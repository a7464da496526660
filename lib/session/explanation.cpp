// The supervisor sees trees and JSON, and no types. So it learns where a part of the tree stands in the JSON
// by changing the part, and seeing what changes.
#include "session/explanation.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/json_difference.hpp"
#include "base/text.hpp"
#include "mutate/mutator.hpp"
#include "session/diagnosis.hpp"
#include "session/suspects.hpp"
#include "shrink/outline.hpp"
#include "tree/encoding.hpp"
#include "tree/scalars.hpp"

namespace coppice::detail {
namespace {

using shrinking::Edit;
using shrinking::Place;

constexpr int shrink_limit_shares = 20;
constexpr Seconds neighbour_timeout{0.25};
constexpr std::uint32_t heaviest_explained = 10'000;
constexpr std::size_t most_explained_places = 400;

constexpr int neighbours_for_suspects = 300;
constexpr std::size_t longest_shown_change = 60;

// A part that lets the input pass one time in fifty gets through these with a chance of one in 400.
constexpr int screening_tries = 8;
constexpr int tries_together = 100;
constexpr int tries_alone = 200;
constexpr std::size_t most_free_parts = 32;

struct OutOfTime {};

class Explainer {
 public:
  Explainer(SessionContext& context, Prober& prober, const Failure& failure)
      : context_(context),
        prober_(prober),
        failure_(failure),
        shape_(*context.shape),
        tree_(decode_tree(failure.tree, shape_)),
        start_(Clock::now()) {}

  Explanation explain() {
    Explanation explanation;
    if (tree_->weight > heaviest_explained) return explanation;
    outline_.lay_out(tree_, shape_);
    for (std::size_t at = 1; at < outline_.size(); at = is_text(outline_[at]) ? outline_[at].end : at + 1)
      places_.push_back(at);
    prober_.seek(failure_.identity);
    try {
      const ProbeResult own = run(*tree_, Detail::coverage);
      if (!fails(own)) return explanation;
      explanation.nearest_pass = nearest_pass();
      if (!own.ran.empty()) explanation.suspects = suspects(own.ran);
      if (places_.size() <= most_explained_places) explanation.free = free_parts();
    } catch (const OutOfTime&) {
    } catch (const Error&) {
      // A neighbour met a fault in how the test is written, which must not hide this failure.
    }
    return explanation;
  }

 private:
  static bool is_text(const Place& place) {
    return place.shape->kind == Kind::bytes || place.shape->style == Style::sentence ||
           place.shape->style == Style::text;
  }

  double share_of_time_spent() const {
    return (Clock::now() - start_) * shrink_limit_shares / context_.options.shrink_limit;
  }

  ProbeResult run(const Node& tree, Detail detail) {
    if (share_of_time_spent() > 1 || interrupted()) throw OutOfTime{};
    return prober_.run_tree(encode_tree(conform(tree, shape_), shape_), detail,
                            std::min(neighbour_timeout, context_.options.input_timeout));
  }

  bool fails(const ProbeResult& result) const {
    return result.replay.failure && result.replay.failure->identity == failure_.identity;
  }

  // The edits that take a part one step towards its simplest, the least first.
  std::vector<Node> simpler_trees() const {
    std::vector<Node> lowered;
    std::vector<Node> shortened;
    for (auto at = places_.rbegin();
         at != places_.rend() && lowered.size() + shortened.size() < most_explained_places; ++at) {
      const auto& [node, shape, label, parent, index, end] = outline_[*at];
      if (shrinking::is_simplest(outline_[*at])) continue;
      if (shape->kind == Kind::integer) {
        const bool is_above = node.bits - shape->low > shape->simplest->bits - shape->low;
        lowered.push_back(outline_.edited({{*at, scalar_node(is_above ? node.bits - 1 : node.bits + 1)}}));
      } else if (shrinking::is_list(*shape) && node.count > shape->low && !is_step(*shape)) {
        shortened.push_back(outline_.edited({{*at, shrinking::with_run(node, node.count - 1, 1)}}));
      } else if (is_scalar(*shape) || shape->kind == Kind::choice || is_text(outline_[*at])) {
        shortened.push_back(outline_.edited({{*at, *shape->simplest}}));
      }
    }
    lowered.insert(lowered.end(), shortened.begin(), shortened.end());
    return lowered;
  }

  std::string nearest_pass() {
    for (const Node& tree : simpler_trees()) {
      const ProbeResult result = run(tree, Detail::everything);
      if (result.replay.verdict != Verdict::passed || !result.input) continue;
      const auto [pointer, before, after] = whole_difference(failure_.input, *result.input);
      if (before->is_array() && after->is_array() && before->items().size() == after->items().size() + 1 &&
          std::equal(after->items().begin(), after->items().end(), before->items().begin()))
        return concat("without ", pointer, '/', after->items().size());
      if (!pointer.empty() &&
          std::max(before->compact().size(), after->compact().size()) <= longest_shown_change)
        return concat("if ", pointer, " is ", after->compact(), " and not ", before->compact());
    }
    return {};
  }

  std::vector<Frame> suspects(const std::vector<Hit>& ran) {
    Suspects suspects(ran);
    std::set<std::uint64_t> seen;
    const auto add = [&](const Node& tree) {
      if (share_of_time_spent() > 0.5 || !seen.insert(hash_tree(tree)).second) return;
      const ProbeResult result = run(tree, Detail::coverage);
      if (fails(result) || result.replay.verdict == Verdict::passed)
        suspects.add_run(result.ran, fails(result));
    };
    std::ranges::for_each(simpler_trees(), add);
    for (int i = 0; i < neighbours_for_suspects; ++i) {
      const ScratchScope scratch;
      add(mutant_of(*tree_, shape_));
    }
    return suspects.best(context_, failure_);
  }

  Node mutant_of(const Node& tree, const Shape& shape) {
    constexpr std::uint32_t fresh_size = 12;
    return mutator_.mutate({random_, habits_, dictionary_, shape, tree, tree, fresh_size});
  }

  // Fresh, near its present value, or that of another part, which it may be compared with.
  Node any_value(const Place& place) {
    if (random_.one_in(4)) {
      if (const std::optional<Node> other = find_part(*tree_, shape_, *place.shape, random_)) return *other;
    }
    if (random_.one_in(4)) return mutant_of(place.node, *place.shape);
    return TreeMaker(random_, habits_)
        .make(*place.shape, static_cast<std::uint32_t>(1 + random_.skewed(255)));
  }

  // Shrinking would have made a free part the simplest.
  static bool may_be_free(const Place& place) {
    const Shape& shape = *place.shape;
    const bool is_empty =
        (shape.kind == Kind::sequence || shape.style == Style::optional) && place.node.count == 0;
    return (is_scalar(shape) || is_text(place) || is_empty) && !is_step(shape) &&
           shrinking::is_simplest(place);
  }

  // An input that the generators or the body reject says nothing.
  bool is_refuted_by(const std::vector<Edit>& edits, int& failures) {
    const ProbeResult result = run(outline_.edited(edits), Detail::verdict);
    failures += fails(result) ? 1 : 0;
    return !fails(result) && result.replay.verdict != Verdict::discarded;
  }

  // A value is run once, so a part with few is soon done.
  bool fails_with_any_value(std::size_t at, int tries) {
    std::set<std::uint64_t> seen{hash_tree(outline_[at].node)};
    int failures = 0;
    for (int made = 0; made < 4 * tries && failures < tries; ++made) {
      const ScratchScope scratch;
      const Node value = any_value(outline_[at]);
      if (seen.insert(hash_tree(value)).second && is_refuted_by({{at, value}}, failures)) return false;
    }
    return failures > 0 && 2 * static_cast<std::size_t>(failures) + 1 >= seen.size();
  }

  // Some parts matter only together.
  void keep_the_free(std::vector<std::size_t>& parts) {
    for (int tries = 0, failures = 0; tries < tries_together && parts.size() > 1; ++tries) {
      const ScratchScope scratch;
      std::vector<Edit> edits;
      for (const std::size_t at : parts) edits.push_back({at, any_value(outline_[at])});
      if (!is_refuted_by(edits, failures)) continue;
      for (std::size_t i = edits.size(); i-- > 0 && edits.size() > 1;) {
        std::vector<Edit> fewer = edits;
        fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
        if (int ignored = 0; is_refuted_by(fewer, ignored)) edits = std::move(fewer);
      }
      for (const Edit& edit : edits) std::erase(parts, edit.at);
    }
  }

  // Another value of the part itself, with those within it left alone as far as may be.
  std::optional<Node> changed_part(const Place& place) {
    const Shape& shape = *place.shape;
    if (shape.kind == Kind::choice && shape.parts.size() > 1) {
      const std::size_t other = place.node.count == 0 ? 1 : 0;
      return choice_node(other, *shape.parts[other]->simplest);
    }
    if (shape.kind == Kind::sequence && place.node.count > 0 && !is_text(place)) {
      if (shape.low == shape.high || is_step(shape)) return std::nullopt;
      return place.node.count > shape.low
                 ? spliced(place.node, place.node.count - 1, 1, std::span<const Node>())
                 : spliced(place.node, 0, 0, children(place.node).first(1));
    }
    for (int tries = 0;
         tries < screening_tries && (is_scalar(shape) || is_text(place) || shape.kind == Kind::sequence);
         ++tries) {
      const Node value = any_value(place);
      if (!same_tree(value, place.node)) return value;
    }
    return std::nullopt;
  }

  // The one value in the JSON that the part decides, if it is one with no parts.
  std::optional<std::string> pointer_of(std::size_t at) {
    for (int tries = 0; tries < screening_tries; ++tries) {
      const ScratchScope scratch;
      const std::optional<Node> value = changed_part(outline_[at]);
      if (!value) break;
      const std::optional<Json> input = run(outline_.edited({{at, *value}}), Detail::input_only).input;
      if (!input || *input == failure_.input) continue;
      const JsonDifference difference = whole_difference(failure_.input, *input);
      return has_parts(*difference.left) ? std::nullopt : std::optional(difference.pointer);
    }
    return std::nullopt;
  }

  std::vector<std::string> free_parts() {
    std::vector<std::size_t> parts;
    for (const std::size_t at : places_) {
      if (parts.size() == most_free_parts || !may_be_free(outline_[at])) continue;
      const double spent = share_of_time_spent();
      if (!fails_with_any_value(at, screening_tries)) continue;
      // Where each try costs a process, there is time for few parts or none.
      const double cost = (share_of_time_spent() - spent) * (tries_alone + tries_together) / screening_tries;
      if (share_of_time_spent() + cost > 1) break;
      if (fails_with_any_value(at, tries_alone)) parts.push_back(at);
    }
    keep_the_free(parts);
    if (parts.empty()) return {};
    // What earlier runs left behind might fail any input.
    prober_.retire();
    if (!fails_with_any_value(parts[0], screening_tries)) return {};
    // A function may make one value of several parts, and it is free only if they all are.
    std::vector<std::string> free;
    std::set<std::string> bound;
    for (const std::size_t at : places_) {
      const std::optional<std::string> pointer = pointer_of(at);
      if (pointer && std::ranges::count(parts, at) == 0) bound.insert(*pointer);
      if (pointer && std::ranges::count(free, *pointer) == 0) free.push_back(*pointer);
    }
    std::erase_if(free, [&](const std::string& pointer) { return bound.contains(pointer); });
    return free;
  }

  SessionContext& context_;
  Prober& prober_;
  const Failure& failure_;
  const Shape& shape_;
  Tree tree_;
  Clock::time_point start_;
  shrinking::Outline outline_;
  std::vector<std::size_t> places_;  // All but the root, and those within a text.
  Random random_{0};
  Habits habits_;
  Dictionary dictionary_;
  Mutator mutator_{{}, false};
};

}  // namespace

Explanation explain(SessionContext& context, Prober& prober, const Failure& failure) {
  if (failure.tree.empty() || failure.is_flaky() || failure.kind == "timeout" || can_build_up(failure) ||
      context.options.shrink_limit == Seconds::zero())
    return {};
  const ScratchScope scratch;
  return Explainer(context, prober, failure).explain();
}

}  // namespace coppice::detail
