#include "grammar/compiling.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

#include "base/text.hpp"
#include "tree/scalars.hpp"
#include "tree/sentence.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_rule_depth = 3000;  // In terms. The walks of specs and shapes recurse as deeply.
constexpr std::size_t max_specs = 20'000;
constexpr std::uint64_t max_least_nodes = 4 * max_repeats;
constexpr std::size_t compared_bytes = 64;

// Guesses at how often real text takes an alternative.
constexpr std::uint64_t usual_spelling_weight = 7;
constexpr std::uint64_t large_class_weight = 6;

// The simplest text of a term: the shortest, and then the first in the order of bytes.
struct Least {
  std::uint64_t length = 0;
  std::string ranks;  // Of its first bytes.
  std::uint64_t nodes = 1;
  std::size_t alternative = 0;

  bool operator<(const Least& other) const {
    return std::tie(length, ranks) < std::tie(other.length, other.ranks);
  }
  void append(const Least& other, std::uint64_t times) {
    constexpr std::uint64_t saturated = std::uint64_t{1} << 40;
    length = std::min(length + other.length * times, saturated);
    nodes = std::min(nodes + other.nodes * times, saturated);
    for (; times > 0 && !other.ranks.empty() && ranks.size() < compared_bytes; --times) ranks += other.ranks;
    ranks.resize(std::min(ranks.size(), compared_bytes));
  }
};

class GrammarCompiler {
 public:
  explicit GrammarCompiler(const Syntax& syntax) : syntax_(syntax), least_(syntax.terms.size()) {}

  std::deque<Spec> run() {
    find_least_texts();
    if (!least_[syntax_.root])
      fail("no text can be made from it; each rule needs a way to end, and each class a character");
    if (least_[syntax_.root]->nodes > max_least_nodes) fail("even its shortest text is too long to generate");
    Spec& sentence = add(Kind::record);
    sentence.style = Style::sentence;
    add_part(sentence, spec_of(syntax_.root, 0));
    return std::move(specs_);
  }

 private:
  [[noreturn]] void fail(std::string reason) const {
    throw SyntaxMistake{syntax_.root_offset, std::move(reason)};
  }

  // Those that are one byte each, simplest first.
  std::string bytes_among(const Characters& characters) const {
    std::bitset<256> members;
    const Characters narrow = characters & Characters{{0, syntax_.is_unicode ? last_ascii : last_byte}};
    for (const auto [first, last] : narrow.ranges()) {
      for (char32_t byte = first; byte <= last; ++byte) members.set(byte);
    }
    std::string bytes(byte_order(text_));
    std::erase_if(bytes, [&](char byte) { return !members[static_cast<std::uint8_t>(byte)]; });
    return bytes;
  }

  Characters wide_among(const Characters& characters) const {
    return syntax_.is_unicode ? characters & Characters{{last_ascii + 1, 0xd7ff}, {0xe000, last_code_point}}
                              : Characters();
  }

  std::string simplest_of(const Characters& characters) const {
    std::string text = bytes_among(characters).substr(0, 1);
    const Characters wide = wide_among(characters);
    if (text.empty() && !wide.empty()) append_utf8(text, wide.ranges()[0].first);
    return text;
  }

  std::optional<Least> least_of(const Term& term) const {
    Least least;
    if (term.kind == Term::Kind::character) {
      for (const char byte : simplest_of(term.characters))
        least.ranks += static_cast<char>(byte_order(text_).find(byte));
      least.length = least.ranks.size();
      return least.length > 0 ? std::optional(least) : std::nullopt;
    }
    if (term.kind == Term::Kind::alternation) {
      std::optional<Least> best;
      for (const TermId part : term.parts) {
        if (!least_[part] || (best && !(*least_[part] < *best))) continue;
        best = least_[part];
        best->alternative = part;
      }
      return best;
    }
    const std::uint64_t times = term.kind == Term::Kind::repetition ? term.low : 1;
    for (const TermId part : term.parts) {
      if (times > 0 && !least_[part]) return std::nullopt;
      if (times > 0) least.append(*least_[part], times);
    }
    return least;
  }

  // A term changes only for a strictly simpler text, so the alternatives that are chosen never lead in a
  // circle.
  void find_least_texts() {
    std::vector<std::vector<TermId>> users(syntax_.terms.size());
    std::deque<TermId> pending;
    for (TermId id = 0; id < users.size(); ++id) {
      for (const TermId part : syntax_.terms[id].parts) users[part].push_back(id);
      pending.push_back(id);
    }
    std::vector<bool> is_pending(users.size(), true);
    for (; !pending.empty(); pending.pop_front()) {
      const TermId id = pending.front();
      is_pending[id] = false;
      const std::optional<Least> least = least_of(syntax_.terms[id]);
      if (!least || (least_[id] && !(*least < *least_[id]))) continue;
      least_[id] = least;
      for (const TermId user : users[id]) {
        if (!is_pending[user]) pending.push_back(user);
        is_pending[user] = true;
      }
    }
  }

  std::vector<TermId> usable_parts(const Term& term) const {
    std::vector<TermId> parts = term.parts;
    std::erase_if(parts, [&](TermId part) { return !least_[part] || least_[part]->nodes > max_least_nodes; });
    return parts;
  }

  // Past groups and rules that have only one part.
  TermId resolved(TermId id) const {
    while (true) {
      const Term& term = syntax_.terms[id];
      const std::vector<TermId> parts = usable_parts(term);
      if (parts.size() != 1 || (term.kind == Term::Kind::repetition && (term.low != 1 || term.high != 1)))
        return id;
      id = parts[0];
    }
  }

  // If every text of the term is one character.
  const std::optional<Characters>& class_of(TermId id, std::size_t depth) {
    require_depth(depth);
    const Term& term = syntax_.terms[id = resolved(id)];
    const auto [known, is_new] = classes_.try_emplace(id);
    if (!is_new || term.kind == Term::Kind::concatenation || term.kind == Term::Kind::repetition)
      return known->second;
    Characters characters = term.characters;
    for (const TermId part : usable_parts(term)) {
      const std::optional<Characters>& more = class_of(part, depth + 1);
      if (!more) return known->second;
      characters = characters | *more;
    }
    return known->second = characters;
  }

  void require_depth(std::size_t depth) const {
    if (depth > max_rule_depth) fail("its rules are nested too deeply");
  }

  Spec& add(Kind kind) {
    if (specs_.size() == max_specs) fail("it is too large; split it into several generators");
    Spec& spec = specs_.emplace_back();
    spec.is_type = true;
    spec.kind = kind;
    spec.style = Style::syntax;
    return spec;
  }

  const Spec& constant(const std::string& text) {
    Spec*& spec = constants_[text];
    if (spec == nullptr) (spec = &add(Kind::record))->alphabet = text;
    return *spec;
  }

  bool is_constant(const std::optional<Characters>& characters) const {
    return characters && characters->ranges().size() == 1 &&
           characters->ranges()[0].first == characters->ranges()[0].last;
  }

  const Spec& spec_of(const Characters& characters) {
    if (is_constant(characters)) return constant(simplest_of(characters));
    std::vector<const Spec*> parts;
    const std::string bytes = bytes_among(characters);
    if (!bytes.empty()) {
      Spec& byte = add(Kind::enumeration);
      byte.width = 8;
      for (const char letter : bytes) add_enumerator(byte, static_cast<std::uint8_t>(letter));
      parts.push_back(&byte);
    }
    const Characters wide = wide_among(characters);
    for (const auto [first, last] : wide.ranges()) {
      Spec& code = add(Kind::integer);
      code.width = 32;
      code.low = first;
      code.high = last;
      parts.push_back(&code);
    }
    if (parts.size() == 1) return *parts[0];
    Spec& choice = add(Kind::choice);
    for (const Spec* part : parts)
      add_part(choice, *part,
               part->kind == Kind::enumeration ? large_class_weight * wide.ranges().size() : 1);
    return choice;
  }

  const Spec& spec_of(TermId id, std::size_t depth) {
    require_depth(depth);
    const Term& term = syntax_.terms[id = resolved(id)];
    if (const auto known = made_.find(id); known != made_.end()) return *known->second;
    if (const std::optional<Characters>& characters = class_of(id, depth))
      return *(made_[id] = &spec_of(*characters));
    if (usable_parts(term).empty()) return constant("");
    Spec& spec = add(Kind::record);
    made_[id] = &spec;
    if (term.kind == Term::Kind::concatenation) define_concatenation(spec, term, depth + 1);
    if (term.kind == Term::Kind::alternation) define_alternation(spec, id, depth + 1);
    if (term.kind == Term::Kind::repetition) define_repetition(spec, term, depth + 1);
    return spec;
  }

  void define_concatenation(Spec& spec, const Term& term, std::size_t depth) {
    std::string text;
    for (const TermId part : term.parts) {
      if (is_constant(class_of(part, depth))) {
        text += simplest_of(*class_of(part, depth));
      } else if (const Spec& made = spec_of(part, depth); &made != &constant("")) {
        if (!text.empty()) add_part(spec, constant(std::exchange(text, {})));
        add_part(spec, made);
      }
    }
    if (spec.parts.empty()) spec.alphabet = std::exchange(text, {});
    if (!text.empty()) add_part(spec, constant(text));
  }

  // The alternatives of one character each become one.
  void define_alternation(Spec& spec, TermId id, std::size_t depth) {
    const Term& term = syntax_.terms[id];
    std::vector<TermId> parts = usable_parts(term);
    const TermId usual = term.favours_first ? parts[0] : id;
    std::ranges::stable_sort(parts, [&](TermId a, TermId b) {
      const TermId first = least_[id]->alternative;
      return b != first && (a == first || *least_[a] < *least_[b]);
    });
    Characters characters;
    std::uint64_t classes = 0;
    for (const TermId part : parts) {
      characters = characters | class_of(part, depth).value_or(Characters());
      classes += class_of(part, depth) ? 1 : 0;
    }
    spec.kind = Kind::choice;
    for (const TermId part : parts) {
      if (!class_of(part, depth)) {
        add_part(spec, spec_of(part, depth), part == usual ? usual_spelling_weight : 1);
      } else if (classes > 0) {
        const bool is_large = bytes_among(characters).size() > 16;
        add_part(spec, spec_of(characters),
                 is_large ? large_class_weight : std::min(classes, large_class_weight));
        classes = 0;
      }
    }
  }

  void define_repetition(Spec& spec, const Term& term, std::size_t depth) {
    const std::optional<Characters>& characters = class_of(term.parts[0], depth);
    if (characters && wide_among(*characters).empty()) {
      define_bytes(spec, Style::syntax, term.low, term.high);
      spec.alphabet = bytes_among(*characters);
    } else {
      define_sequence(spec, Style::syntax, spec_of(term.parts[0], depth), term.low, term.high);
    }
  }

  const Syntax& syntax_;
  const Domain text_{.style = Style::text, .values = {}, .alphabet = {}, .sizes = {}};
  std::vector<std::optional<Least>> least_;  // None for a term with no text.
  std::map<TermId, std::optional<Characters>> classes_;
  std::map<TermId, const Spec*> made_;
  std::map<std::string, Spec*> constants_;
  std::deque<Spec> specs_;
};

}  // namespace

std::deque<Spec> compile(const Syntax& syntax) { return GrammarCompiler(syntax).run(); }

}  // namespace coppice::detail
