// Sets of characters, or of bytes.
#pragma once

#include <initializer_list>
#include <vector>

namespace coppice::detail {

constexpr char32_t last_ascii = 0x7f;
constexpr char32_t last_byte = 0xff;
constexpr char32_t last_code_point = 0x10ffff;

struct CharacterRange {
  char32_t first;
  char32_t last;

  bool operator==(const CharacterRange&) const = default;
};

class Characters {
 public:
  Characters() = default;
  Characters(std::initializer_list<CharacterRange> ranges);

  Characters operator|(const Characters& other) const;
  Characters operator-(const Characters& other) const;
  Characters operator&(const Characters& other) const { return *this - (*this - other); }
  Characters in_either_case() const;  // Of the letters of ASCII.

  bool empty() const { return ranges_.empty(); }
  const std::vector<CharacterRange>& ranges() const { return ranges_; }  // Ascending, with gaps between.
  bool operator==(const Characters&) const = default;

 private:
  void normalise();

  std::vector<CharacterRange> ranges_;
};

inline Characters only(char32_t character) { return {{character, character}}; }

}  // namespace coppice::detail
