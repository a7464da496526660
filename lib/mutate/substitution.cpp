#include "mutate/substitution.hpp"

#include <algorithm>

#include "mutate/operand_edits.hpp"
#include "tree/scalars.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_pairs = 192;
constexpr std::size_t longest_name = 20;

// Guesses. Several times more or less made no measurable difference.
constexpr unsigned tries_of_a_new_pair = 4;
constexpr double staleness_of_passed = 8;
constexpr double least_stale_rank = 64;

// Guesses.
constexpr double freshness_of_aimed = 64;
constexpr double pairs_to_double_age = 64;

constexpr int pairs_to_a_call = 16;

bool is_name(std::string_view text) {
  return text.size() > 1 && text.size() <= longest_name &&
         std::ranges::all_of(text, [](char letter) { return letter > ' ' && letter <= '~'; });
}

}  // namespace

std::optional<Node> equalise(const NumberPair& pair, const MutationContext& context) {
  const auto [from, to] =
      context.random.one_in(2) ? std::pair(pair.left, pair.right) : std::pair(pair.right, pair.left);
  const std::optional<Node> edited = substitute_number(from, to, pair.width, context);
  return edited ? edited : substitute_number(to, from, pair.width, context);
}

Substitutions::Substitutions(const std::function<bool(std::uint32_t)>& was_equal, Tries& tries,
                             Dictionary& dictionary, Random& random)
    : tries_(&tries) {
  take_texts(dictionary, random);
  take_numbers(was_equal, dictionary, random);
  keep_most_promising(random);
}

// Two strings that were equal are a word too, as where a table of names is looked up.
void Substitutions::take_texts(Dictionary& dictionary, Random& random) {
  const std::span<const BytePair> texts = comparisons.byte_strings();
  for (std::size_t i = texts.size(); i-- > 0;) {
    for (const bool right : {false, true}) {
      const ByteOperand& operand = right ? texts[i].right : texts[i].left;
      const ByteOperand& other = right ? texts[i].left : texts[i].right;
      const bool is_equal = operand.text() == other.text();
      if (operand.is_literal || (is_equal && is_name(operand.text())))
        dictionary.learn_word(operand.text(), random);
      if (operand.is_literal || is_equal) continue;
      const std::uint16_t key = Tries::key(other.is_literal ? hash_text(other.text()) : other.size);
      pairs_.push_back({.from = i, .to = right ? 1U : 0U, .key = key, .width = 0, .never_equal = true});
    }
  }
}

void Substitutions::take_numbers(const std::function<bool(std::uint32_t)>& was_equal, Dictionary& dictionary,
                                 Random& random) {
  const std::span<const NumberPair> numbers = comparisons.numbers();
  for (auto pair = numbers.rbegin(); pair != numbers.rend(); ++pair) {
    const auto add = [&](std::uint64_t from, std::uint64_t to) {
      // One site may compare each byte of a signature or a keyword in turn.
      const bool is_letter = !pair->left_is_constant && pair->width == 1;
      const std::uint16_t key = Tries::key(
          mix(2 * pair->slot + (to == pair->left ? 0 : 1), pair->left_is_constant || is_letter ? to : 0));
      if (from == to) return tries_->note_passed(key);  // Only a switch logs these.
      const bool never_equal = is_letter ? tries_->count(key) < tries_of_a_new_pair
                                         : !was_equal(pair->slot) && !tries_->has_passed(key);
      pairs_.push_back(
          {from, to, key, pair->width, never_equal, tries_->is_aimed(pair->slot), pair->left_is_constant});
    };
    add(pair->right, pair->left);
    if (pair->left_is_constant) {
      dictionary.learn_constant(pair->left, pair->width, random);
    } else {
      add(pair->left, pair->right);
    }
  }
}

// By lot, favouring what the search has tried least, and the latest comparisons, as those ended the
// execution.
void Substitutions::keep_most_promising(Random& random) {
  std::vector<std::pair<double, Pair>> ranked;
  for (const Pair& pair : std::exchange(pairs_, {})) {
    const double staleness = (tries_of_a_new_pair + tries_->count(pair.key)) *
                             (pair.never_equal ? 1 : staleness_of_passed) /
                             (pair.is_aimed ? freshness_of_aimed : 1);
    const double age = 1 + static_cast<double>(ranked.size()) / pairs_to_double_age;
    ranked.emplace_back(staleness * age * random.unit(), pair);
  }
  std::ranges::partial_sort(ranked,
                            ranked.begin() + static_cast<std::ptrdiff_t>(std::min(ranked.size(), max_pairs)),
                            {}, &std::pair<double, Pair>::first);
  ranked.resize(std::min(ranked.size(), max_pairs));
  pairs_.reserve(ranked.size());
  for (auto& [rank, pair] : ranked) {
    if (pair.width == 0) {
      texts_.push_back(comparisons.byte_strings()[pair.from]);
      pair.from = texts_.size() - 1;
    }
    pairs_.push_back(pair);
    promising_ += rank < least_stale_rank ? 1 : 0;
  }
}

std::optional<Node> Substitutions::apply(const Pair& pair, std::uint64_t nudge,
                                         const MutationContext& context) const {
  const bool may_be_letters =
      pair.width != 0 && !pair.is_constant && pair.from < 256 && pair.to > ' ' && pair.to <= '~';
  if (may_be_letters && context.random.one_in(2)) {
    if (const std::optional<Node> edited =
            complete_word(static_cast<char>(pair.from), static_cast<char>(pair.to), context))
      return edited;
  }
  if (pair.width != 0)
    return substitute_number(pair.from, extend(pair.to + nudge, 8U * pair.width, false), pair.width, context);
  const BytePair& texts = texts_[pair.from];
  return pair.to == 1 ? substitute_text(texts.right, texts.left, context)
                      : substitute_text(texts.left, texts.right, context);
}

std::optional<Node> Substitutions::next(const MutationContext& context) {
  Random& random = context.random;
  for (int tried = 0; tried < pairs_to_a_call && !pairs_.empty(); ++tried) {
    if (next_ >= pairs_.size()) {
      next_ = 0;
      ++rounds_;
    }
    const Pair& pair = pairs_[next_];
    // An ordering is passed by a neighbour of the operand.
    const std::uint64_t nudge = rounds_ > 0 && random.one_in(2) ? (random.one_in(2) ? 1 : UINT64_MAX) : 0;
    std::optional<Node> edited = apply(pair, nudge, context);
    tries_->add(pair.key);
    if (pair.width != 0 && pair.never_equal && (!edited || (rounds_ > 0 && random.one_in(4)))) {
      edited = shift_some_number(extend(pair.to + nudge - pair.from, 8U * pair.width, true), context);
    }
    was_new_ = pair.never_equal && tries_->count(pair.key) <= tries_of_a_new_pair;
    // An operand may stand in several places, so a pair that is new to the search gets several tries.
    if (edited && rounds_ == 0 && was_new_ && tries_->count(pair.key) < tries_of_a_new_pair) return edited;
    if (edited || rounds_ > 0) {
      ++next_;
      return edited;
    }
    if (next_ < promising_) --promising_;
    pairs_.erase(pairs_.begin() + static_cast<std::ptrdiff_t>(next_));
  }
  return std::nullopt;
}

Node Substitutions::several(MutationContext context) const {
  const std::size_t first = context.random.below(pairs_.size());
  const std::size_t count = std::min<std::size_t>(2 + context.random.skewed(10), pairs_.size());
  for (std::size_t i = first; i < first + count; ++i)
    context.root = apply(pairs_[i % pairs_.size()], 0, context).value_or(context.root);
  return context.root;
}

}  // namespace coppice::detail
