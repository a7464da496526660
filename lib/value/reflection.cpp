#include "value/reflection.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "tree/scalars.hpp"
#include "value/spec.hpp"

namespace coppice::detail {
namespace {

std::vector<std::string>& omissions() {
  static auto* const noted = new std::vector<std::string>;  // Outlives every static generator.
  return *noted;
}

bool is_name_byte(char letter) {
  return letter == '_' || letter == '$' || (letter & 0x80) != 0 || (letter >= '0' && letter <= '9') ||
         ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
}

// GCC: "f() [with T = X]". Clang: "f() [T = X]".
std::string_view template_argument(std::string_view spelling) {
  spelling.remove_prefix(spelling.find(" = ") + 3);
  return spelling.substr(0, spelling.size() - 1);
}

std::string_view last_word(std::string_view text) {
  const auto end = std::find_if(text.rbegin(), text.rend(), is_name_byte);
  return {std::find_if_not(end, text.rend(), is_name_byte).base(), end.base()};
}

}  // namespace

void set_spelled_name(Spec& spec, const char* type_spelling) {
  spec.name = bare_type_name(template_argument(type_spelling));
  // Compilers describe a type with no name each in their own way, and Clang by its place in the file.
  const bool has_name = !spec.name.empty() && std::ranges::all_of(spec.name, is_name_byte) &&
                        !template_argument(type_spelling).ends_with(')');
  if (!has_name) spec.name = spec.kind == Kind::record ? "struct" : "enum";
  spec.is_reflected = true;
  // An enum with no enumerators is an integer with a type of its own.
  if (spec.kind == Kind::enumeration && spec.values.empty()) {
    const std::uint64_t high = UINT64_MAX >> (64 - spec.width + (spec.is_signed ? 1 : 0));
    define_integer(spec, spec.width, spec.is_signed, spec.is_signed ? ~high : 0, high);
  }
}

void add_spelled_members(Spec& spec, const char* const* spellings) {
  for (; *spellings != nullptr; ++spellings) add_name(spec, last_word(*spellings));
}

// The spelling lists consecutive values. One with no name ends in a number, as "(Colour)3" does.
void add_spelled_enumerators(Spec& spec, const char* spelling, std::int64_t first_value) {
  std::string_view list = template_argument(spelling).substr(1);
  std::int64_t value = first_value;
  int depth = 0;
  for (std::size_t start = 0, at = 0; at < list.size(); ++at) {
    const bool ends_item = at + 1 == list.size() || (depth == 0 && list[at] == ',');
    if (list[at] == '(' || list[at] == '<') ++depth;
    if (list[at] == ')' || list[at] == '>') --depth;
    if (!ends_item) continue;
    const std::string_view item = list.substr(start, at - start);
    const std::string_view name = last_word(item);
    if (!name.empty() && item.ends_with(name) && (name[0] < '0' || name[0] > '9')) {
      add_enumerator(spec, static_cast<std::uint64_t>(value));
      add_name(spec, name);
    }
    ++value;
    start = at + 1;
  }
}

void compare_with_reflection(Spec& derived, void (*add_reflected)(Spec&)) {
  Spec reflected;
  add_reflected(reflected);
  const bool is_enum = derived.kind == Kind::enumeration;
  std::vector<std::string> omitted;
  for (std::size_t i = 0; i < reflected.names.size(); ++i) {
    if (is_enum ? std::ranges::count(derived.values, reflected.values[i]) == 0
                : std::ranges::count(derived.names, reflected.names[i]) == 0)
      omitted.push_back(reflected.names[i]);
  }
  if (omitted.empty()) return;
  derived.omission =
      concat(is_enum ? "COPPICE_DERIVE_ENUM(" : "COPPICE_DERIVE(", derived.name, ") leaves out ",
             join(omitted, ", "), omitted.size() == 1 ? ", which is" : ", which are",
             " never generated; add to the derive, or delete it to get them all");
}

void note_unlisted_members(Spec& derived, std::size_t count) {
  derived.omission = concat("COPPICE_DERIVE(", derived.name, ") leaves out ", plural(count, "member"),
                            count == 1 ? ", which is" : ", which are", " never generated");
}

std::string show_members(void (*add_names)(Spec&), std::initializer_list<std::string> members) {
  Spec named;
  add_names(named);
  std::vector<std::string> shown;
  for (const std::string& member : members)
    shown.push_back(concat('"', named.names[shown.size()], "\": ", member));
  return concat('{', join(shown, ", "), '}');
}

void note_omission(const std::string& omission) {
  if (std::ranges::count(omissions(), omission) == 0) omissions().push_back(omission);
}

const std::vector<std::string>& noted_omissions() { return omissions(); }

}  // namespace coppice::detail
