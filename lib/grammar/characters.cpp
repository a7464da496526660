#include "grammar/characters.hpp"

#include <algorithm>

namespace coppice::detail {

Characters::Characters(std::initializer_list<CharacterRange> ranges) : ranges_(ranges) { normalise(); }

Characters Characters::operator|(const Characters& other) const {
  Characters both = *this;
  both.ranges_.insert(both.ranges_.end(), other.ranges_.begin(), other.ranges_.end());
  both.normalise();
  return both;
}

Characters Characters::operator-(const Characters& other) const {
  Characters rest;
  for (CharacterRange range : ranges_) {
    for (const CharacterRange& cut : other.ranges_) {
      if (cut.last < range.first || cut.first > range.last) continue;
      if (cut.first > range.first) rest.ranges_.push_back({range.first, cut.first - 1});
      range.first = cut.last + 1;
    }
    if (range.first <= range.last) rest.ranges_.push_back(range);
  }
  return rest;
}

Characters Characters::in_either_case() const {
  constexpr char32_t case_bit = 'a' ^ 'A';
  Characters letters = *this & Characters{{'A', 'Z'}, {'a', 'z'}};
  for (CharacterRange& range : letters.ranges_) range = {range.first ^ case_bit, range.last ^ case_bit};
  return *this | letters;
}

void Characters::normalise() {
  std::ranges::sort(ranges_, {}, &CharacterRange::first);
  std::vector<CharacterRange> merged;
  for (const CharacterRange& range : ranges_) {
    if (!merged.empty() && range.first <= merged.back().last + 1) {
      merged.back().last = std::max(merged.back().last, range.last);
    } else {
      merged.push_back(range);
    }
  }
  ranges_ = std::move(merged);
}

}  // namespace coppice::detail
