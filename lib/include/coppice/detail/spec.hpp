// The untyped half of a generator or a type: what values it has and what their parts are called.
// Templates describe themselves through these functions, and the engine does the rest.
#pragma once

#include <cstdint>
#include <string_view>

#include "coppice/detail/node.hpp"

namespace coppice::detail {

struct Spec;

struct Site {
  const char* file;
  int line;

  static constexpr Site here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return {file, line};
  }
};

// How a value reads in JSON, where its structure does not say.
enum class Style : std::uint8_t {
  plain,
  boolean,
  character,
  text,
  utf8,
  tuple,         // Also a sequence whose length is part of its type.
  wide_integer,  // High half of the magnitude, low half, and sign if it has one.
  optional,
  variant,
  set,  // A sequence without repeats.
  map,  // A sequence of pairs without repeated keys.
  conversion,
  // Sequences that a generator rearranges as it builds them.
  sorted,
  permutation,
  subset,
  // The numbers of styles are in stored keys, so new ones come last.
  code_unit,   // Of a wide string, which is a sequence in the style of text.
  time,        // Ticks of the calendar's clock.
  wide_float,  // A double, the further bits of the mantissa, and a further exponent.
  sentence,    // A record of one part: the derivation of a text from a grammar.
  syntax,      // Any part of that derivation (see tree/sentence.hpp).
  message,     // A record whose empty parts are not stored.
  oneof,       // A message's choice of none or one of some fields, which is stored as that field.
};

constexpr std::uint64_t unbounded_length = UINT32_MAX;

// Shared ownership of a Spec.
class SpecHandle {
 public:
  SpecHandle();  // A new, empty spec.
  explicit SpecHandle(const Spec& shared);
  SpecHandle(const SpecHandle& other);
  SpecHandle& operator=(const SpecHandle& other);
  ~SpecHandle();

  Spec& operator*() const { return *spec_; }

 private:
  Spec* spec_;
};

// Each throws Error, naming `site`, for a generator that has no values.
void define_integer(Spec& spec, int width, bool is_signed, std::uint64_t low, std::uint64_t high,
                    Site site = {});
void define_floating(Spec& spec, int width);
void define_floating(Spec& spec, int width, double low, double high, Site site);
void define_enumeration(Spec& spec, int width, bool is_signed, Style style);
void define_index(Spec& spec, std::size_t count, Site site);
void define_bytes(Spec& spec, Style style, std::uint64_t min_length, std::uint64_t max_length,
                  Site site = {});
void define_sequence(Spec& spec, Style style, const Spec& element, std::uint64_t min_length,
                     std::uint64_t max_length, Site site = {});
void define_record(Spec& spec, Style style);
void define_choice(Spec& spec, Style style, Site site = {});
void define_optional(Spec& spec, const Spec& value);
void define_map(Spec& spec, Style style, const Spec& inner);
void define_filter(Spec& spec, const Spec& inner, Site site);
void define_bind(Spec& spec, const Spec& first, SpecHandle (*second)(const void* state, const Node& first));
void define_named(Spec& spec, std::string_view name, const Spec& inner);
void define_reference(Spec& spec, Site site);
void define_source(Spec& spec);
void define_wide_text(Spec& spec, int width, bool is_signed);
void define_seeded(Spec& spec, const Spec& inner, std::size_t count,
                   Node (*seed)(const void* state, std::size_t), Site site);

void add_part(Spec& spec, const Spec& part, std::uint64_t weight = 1);
void add_field(Spec& message, std::string_view name, const Spec& part, bool is_required);
void add_enumerator(Spec& spec, std::uint64_t value);
void add_name(Spec& spec, std::string_view name);          // Of the next part or enumerator.
void add_constant_size(Spec& spec, std::size_t elements);  // Of the next value that an index stands for.
void add_member_place(Spec& spec, std::size_t place);      // Where the next part stands in the record's type.
void set_calendar(Spec& spec, std::int64_t tick_numerator, std::int64_t tick_denominator);
void set_style(Spec& spec, Style style);
void set_alphabet(Spec& spec, std::string_view alphabet, Site site);
std::string_view ascii_alphabet();
void tie_reference(Spec& reference, const Spec& target);

// `members` is the comma-separated list that a derive was given, one name for each part.
void set_names(Spec& spec, std::string_view type, std::string_view members);

// Reflection's half. A spelling is a __PRETTY_FUNCTION__, which names the function's template arguments.
void set_spelled_name(Spec& spec, const char* type_spelling);
void add_spelled_members(Spec& spec, const char* const* spellings);  // Until a null.
void add_spelled_enumerators(Spec& spec, const char* spelling, std::int64_t first_value);

// Notes what `derived` leaves out of the names that `add_reflected` gives to a spec.
void compare_with_reflection(Spec& derived, void (*add_reflected)(Spec&));
void note_unlisted_members(Spec& derived, std::size_t count);

// Throws Error if `spec` is an integer range that reaches beyond a narrower type's.
void require_range(const Spec& spec, std::int64_t low, std::uint64_t high);

[[noreturn]] void throw_error(Site site, std::string_view message);

}  // namespace coppice::detail
