// Properties for the search. Most are false, and need one technique each.
#include <algorithm>
#include <array>
#include <coppice/coppice.hpp>
#include <cstdint>
#include <cstring>

namespace gen = coppice::gen;

#ifdef __clang__
#define UNSEEN __attribute__((noinline, no_sanitize("coverage")))
#else
#define UNSEEN __attribute__((noinline, no_sanitize_coverage))
#endif

// The search learns nothing from within these.
UNSEEN static bool same(std::uint64_t a, std::uint64_t b) { return a == b; }
UNSEEN static std::uint64_t checksum(const std::uint8_t* bytes, std::size_t count) {
  std::uint32_t sum = 17;
  for (std::size_t i = 0; i < count; ++i) sum = (sum ^ bytes[i]) * 0x01000193;
  return sum;
}
UNSEEN static bool has_each_often(const char* text, std::size_t count) {
  int counts[256] = {};
  for (std::size_t i = 0; i < count; ++i) ++counts[static_cast<unsigned char>(text[i])];
  return counts[int{'{'}] > 4 && counts[int{'|'}] > 4 && counts[int{'~'}] > 4 && counts[int{'^'}] > 4;
}
UNSEEN static bool starts_with_zeros(const int* values, std::size_t count, std::size_t zeros) {
  for (std::size_t i = 0; i < zeros; ++i) {
    if (i >= count || values[i] != 0) return false;
  }
  return true;
}

COPPICE_PROPERTY(magic_integers, (wide, gen::any<std::uint64_t>()), (narrow, gen::any<std::int16_t>())) {
  if (wide == 0x5eed'c0ff'ee15'600d) COPPICE_CHECK(narrow != -12345);
}

COPPICE_PROPERTY(switch_case, (tag, gen::any<std::uint32_t>())) {
  volatile int handled = 0;
  switch (tag) {
    case 0x1111'2222: handled = 1; break;
    case 0x7a3b'91c5: COPPICE_CHECK(handled == 1); break;
    case 0x9999'0001: handled = 3; break;
    case 0xc000'1234: handled = 4; break;
    default: break;
  }
}

COPPICE_PROPERTY(keywords, (verb, gen::string()), (noun, gen::string())) {
  if (verb == "coppice") COPPICE_CHECK(std::strcmp(noun.c_str(), "hazel stool") != 0);
}

COPPICE_PROPERTY(field_in_bytes, (data, gen::bytes())) {
  if (data.size() < 12) return;
  std::uint32_t field = 0;
  std::memcpy(&field, &data[7], sizeof field);
  COPPICE_CHECK(__builtin_bswap32(field) != 0xfeed'f00d);
}

COPPICE_PROPERTY(exact_length, (values, gen::vector(gen::any<int>()))) {
  COPPICE_CHECK(values.size() != 4321);
}

COPPICE_PROPERTY(sum, (a, gen::any<std::int32_t>()), (b, gen::integer(1000, 2000))) {
  const volatile std::int64_t total = std::int64_t{a} + b;
  COPPICE_CHECK(total != 1'234'567'891);
}

COPPICE_PROPERTY(square, (x, gen::integer(0, 100'000'000))) {
  const volatile std::int64_t square = std::int64_t{x} * x;
  COPPICE_CHECK(square != 73'421'587LL * 73'421'587LL);
}

COPPICE_PROPERTY(without_branches, (words, gen::vector(gen::any<std::uint32_t>(), 8, 8))) {
  const volatile bool matches[] = {words[0] == 0x1234'5678, words[1] == 0x2345'6789, words[2] == 0x3456'789a,
                                   words[3] == 0x4567'89ab, words[4] == 0x5678'9abc, words[5] == 0x6789'abcd,
                                   words[6] == 0x789a'bcde, words[7] == 0x89ab'cdef};
  const int count =
      matches[0] + matches[1] + matches[2] + matches[3] + matches[4] + matches[5] + matches[6] + matches[7];
  COPPICE_CHECK(!same(count, 8));
}

COPPICE_PROPERTY(tally, (values, gen::vector(gen::any<std::uint32_t>(), 6, 6))) {
  volatile std::uint32_t wanted = 0x1234'5678;
  std::uint64_t matches = 0;
  const volatile std::size_t count = values.size();
  for (std::size_t i = 0; i < count; wanted = wanted * 33, ++i)
    matches += static_cast<std::uint64_t>(values[i] == wanted);
  COPPICE_CHECK(!same(matches, 6));
}

COPPICE_PROPERTY(loop_progress, (digits, gen::vector(gen::integer(0, 15), 0, 16))) {
  constexpr std::uint64_t code = 0x3'1415'9265;
  volatile std::size_t right = 0;
  for (const int digit : digits) {
    if (!same(static_cast<std::uint64_t>(digit), code >> 4 * right & 15)) break;
    right = right + 1;
  }
  COPPICE_CHECK(!same(right, 9));
}

COPPICE_PROPERTY(checked_message, (message, gen::bytes(0, 16)), (sum, gen::any<std::uint32_t>())) {
  if (checksum(message.data(), message.size()) != sum || message.size() < 8) return;
  volatile int stage = 0;
  if (message[0] == 0x51) stage = 1;
  if (stage == 1 && message[3] == 0x62) stage = 2;
  COPPICE_CHECK(stage != 2 || message[7] != 0x73);
}

// Coverage leads through the gate, and says nothing of the switches behind it.
COPPICE_PROPERTY(behind_a_gate, (input, gen::any<std::tuple<std::uint64_t, bool, bool, bool, bool, bool, bool,
                                                            bool, bool, bool, bool, bool>>())) {
  const auto count = [](std::uint64_t, auto... switches) { return (0U + ... + switches); };
  if (std::get<0>(input) == 0x5eed'c0ff'ee15'600d) COPPICE_CHECK(!same(std::apply(count, input), 11));
}

// Each case is soon reached alone. All must come together.
COPPICE_PROPERTY(all_cases, (values, gen::vector(gen::integer(0, 63), 0, 24))) {
  volatile std::uint64_t seen = 0;
  for (const int value : values) {
    switch (value) {
      case 11: seen = seen | 1; break;
      case 17: seen = seen | 2; break;
      case 23: seen = seen | 4; break;
      case 29: seen = seen | 8; break;
      case 35: seen = seen | 16; break;
      case 41: seen = seen | 32; break;
      case 47: seen = seen | 64; break;
      case 53: seen = seen | 128; break;
      default: break;
    }
  }
  COPPICE_CHECK(!same(seen, 255));
}

COPPICE_PROPERTY(optional_word, (text, gen::string(0, 64))) {
  std::string_view rest = text;
  const auto takes = [&](std::string_view word) {
    const std::string_view next = rest.substr(0, rest.find(' '));
    if (std::strcmp(std::string(next).c_str(), word.data()) != 0) return false;
    rest.remove_prefix(std::min(rest.size(), next.size() + 1));
    return true;
  };
  const bool is_old = takes("seasoned");
  if (takes("hazel") && takes("rods")) COPPICE_CHECK(!same(is_old, 1));
}

// Only the hash of the text is compared.
COPPICE_PROPERTY(hashed_keyword, (text, gen::string(0, 32))) {
  static const char* const volatile trees[] = {"hornbeam", "sweet-chestnut", "whitebeam"};
  const auto hash_of = [](const char* word, std::size_t count) {
    return checksum(reinterpret_cast<const std::uint8_t*>(word), count);
  };
  const volatile std::size_t chosen = 1;
  COPPICE_CHECK(!same(hash_of(text.data(), text.size()), hash_of(trees[chosen], std::strlen(trees[chosen]))));
}

// True. It has a few branches, and thousands of literals.
COPPICE_PROPERTY(large_table, (text, gen::string(0, 32))) {
  using Name = std::array<char, 5>;
  static constexpr auto names = [] {
    std::array<Name, 4096> all{};
    for (std::size_t i = 0; i < all.size(); ++i) {
      for (std::size_t place = 0; place < 4; ++place)
        all[i][place] = static_cast<char>('a' + (i >> (9 - 3 * place)) % 8);
    }
    return all;
  }();
  const auto* const place = std::ranges::partition_point(
      names, [&](const Name& name) { return std::strcmp(name.data(), text.c_str()) < 0; });
  COPPICE_CHECK(place == names.end() || std::strcmp(place->data(), text.c_str()) >= 0);
}

// After 250 sites that no input passes, with 16 operands each, comes one that an input can.
COPPICE_PROPERTY(late_comparison, (data, gen::bytes(8, 8))) {
  volatile std::uint32_t noise = 0;
  const auto add_noise = [&](std::uint32_t more) { noise = noise + more; };
  [&]<std::uint32_t... Site>(std::integer_sequence<std::uint32_t, Site...>) {
    for (std::uint32_t turn = 0; turn < 16; ++turn) {
      const volatile std::uint32_t value = 1000 + turn;
      (add_noise(value == 5000 + Site ? 1 : 0), ...);
    }
  }
  (std::make_integer_sequence<std::uint32_t, 250>());
  std::uint64_t field = 0;
  std::memcpy(&field, data.data(), sizeof field);
  COPPICE_CHECK(field != 0x5eed'c0ff'ee15'600d);
}

// The code compares with each mark, but only a long text made of little else fails.
COPPICE_PROPERTY(mostly_marks, (text, gen::string(40, 40))) {
  [[maybe_unused]] volatile bool marked = text[0] == '{';
  marked = text[1] == '|';
  marked = text[2] == '~';
  marked = text[3] == '^';
  COPPICE_CHECK(!has_each_often(text.data(), text.size()));
}

COPPICE_PROPERTY(near_a_power, (x, gen::any<std::uint64_t>())) { COPPICE_CHECK(!same(x, (1ULL << 41) - 1)); }

COPPICE_PROPERTY(one_kind_only, (kinds, gen::vector(gen::element_of({0, 1, 2, 3}), 0, 100))) {
  COPPICE_CHECK(!starts_with_zeros(kinds.data(), kinds.size(), 40));
}

COPPICE_PROPERTY(equal_parts, (a, gen::bytes(16, 16)), (b, gen::bytes(16, 16))) {
  COPPICE_CHECK(!same(checksum(a.data(), a.size()), checksum(b.data(), b.size())));
}

struct Term {
  std::uint8_t label;
  std::vector<Term> terms;
};
COPPICE_DERIVE(Term, label, terms)

COPPICE_PROPERTY(easy, (x, gen::integer(0, 99))) { COPPICE_CHECK(x != 57); }

// True, and has a part for every mutation and branches for every technique.
COPPICE_PROPERTY(everything, (term, gen::any<Term>()), (text, gen::string()),
                 (number, gen::any<std::variant<int, double>>())) {
  volatile std::size_t seen = number.index();
  for (const Term& inner : term.terms) {
    if (inner.label == 77) seen = seen + 1;
  }
  if (text == "withy") seen = seen + 1;
  COPPICE_CHECK(seen <= term.terms.size() + 2);
}
