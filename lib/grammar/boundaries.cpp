// A word's boundary is no term. It is met by narrowing the characters on either side of it.
#include <algorithm>
#include <map>
#include <tuple>

#include "grammar/syntax.hpp"

namespace coppice::detail {
namespace {

enum class End : std::uint8_t { first, last };

class Narrower {
 public:
  explicit Narrower(Syntax& syntax) : syntax_(syntax), none_(syntax.alternation({})) {}

  // The texts of a term, less the empty one, whose character at that end is of a word, or is not.
  TermId narrowed(TermId id, End end, bool of_word) {
    const auto key = std::tuple(id, end, of_word);
    if (const auto known = narrowed_.find(key); known != narrowed_.end()) return known->second;
    const TermId made = narrow(Term(syntax_.terms[id]), end, of_word);
    return narrowed_[key] = made;
  }

  bool may_be_empty(TermId id) const {
    const Term& term = syntax_.terms[id];
    const auto is_nullable = [&](TermId part) { return may_be_empty(part); };
    if (term.kind == Term::Kind::character) return false;
    if (term.kind == Term::Kind::alternation) return std::ranges::any_of(term.parts, is_nullable);
    return (term.kind == Term::Kind::repetition && term.low == 0) ||
           std::ranges::all_of(term.parts, is_nullable);
  }

  TermId either(std::vector<TermId> parts) {
    std::erase(parts, none_);
    return parts.empty() ? none_ : parts.size() == 1 ? parts[0] : syntax_.alternation(parts);
  }
  TermId both(TermId first, TermId second) {
    return first == none_ || second == none_ ? none_ : syntax_.concatenation({first, second});
  }
  TermId empty_if(bool wanted) { return wanted ? syntax_.concatenation({}) : none_; }

 private:
  TermId narrow(Term term, End end, bool of_word) {
    const auto with_rest = [&](TermId outer, TermId rest) {
      return end == End::first ? both(outer, rest) : both(rest, outer);
    };
    if (term.kind == Term::Kind::character) {
      // Engines differ on whether other alphabets make words.
      const Characters others = Characters{{0, last_ascii}} - word_characters();
      const Characters kept = term.characters & (of_word ? word_characters() : others);
      return kept.empty() ? none_ : syntax_.character(kept);
    }
    if (term.kind == Term::Kind::repetition) {
      const std::uint64_t low = term.low == 0 || may_be_empty(term.parts[0]) ? 0 : term.low - 1;
      const std::uint64_t high = term.high - (term.high == unbounded_length ? 0 : 1);
      return with_rest(narrowed(term.parts[0], end, of_word), syntax_.repetition(term.parts[0], low, high));
    }
    std::vector<TermId> ways;
    while (!term.parts.empty()) {
      const auto outer = end == End::first ? term.parts.begin() : term.parts.end() - 1;
      const TermId part = *outer;
      term.parts.erase(outer);
      ways.push_back(narrowed(part, end, of_word));
      if (term.kind == Term::Kind::alternation) continue;
      ways.back() = with_rest(ways.back(), syntax_.concatenation(term.parts));
      if (!may_be_empty(part)) break;
    }
    return either(ways);
  }

  Syntax& syntax_;
  TermId none_;  // It has no texts.
  std::map<std::tuple<TermId, End, bool>, TermId> narrowed_;
};

}  // namespace

TermId with_word_boundaries(Syntax& syntax, const std::vector<TermId>& segments) {
  Narrower terms(syntax);
  TermId whole = segments[0];
  for (std::size_t i = 1; i < segments.size(); ++i) {
    const TermId next = segments[i];
    const bool may_end = i + 1 == segments.size() && terms.may_be_empty(next);
    const TermId after_word =
        terms.either({terms.narrowed(next, End::first, false), terms.empty_if(may_end)});
    const TermId before_word =
        terms.either({terms.narrowed(whole, End::last, false), terms.empty_if(terms.may_be_empty(whole))});
    const TermId ends_word = terms.both(terms.narrowed(whole, End::last, true), after_word);
    whole = terms.either({ends_word, terms.both(before_word, terms.narrowed(next, End::first, true))});
  }
  return whole;
}

}  // namespace coppice::detail
