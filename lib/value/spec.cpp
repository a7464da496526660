#include "value/spec.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"
#include "coppice/property.hpp"
#include "tree/scalars.hpp"

namespace coppice::detail {
namespace {

void define_lengths(Spec& spec, Kind kind, Style style, std::uint64_t min_length, std::uint64_t max_length,
                    Site site) {
  if (min_length > max_length || min_length >= unbounded_length) {
    throw_error(site, concat("no length is at least ", min_length, " and at most ", max_length,
                             "; give the minimum first"));
  }
  spec.kind = kind;
  spec.style = style;
  spec.site = site;
  spec.low = min_length;
  spec.high = std::min(max_length, unbounded_length);
}

void define_wrapper(Spec& spec, Role role, const Spec& inner) {
  spec.role = role;
  add_part(spec, inner);
}

std::string integer_text(const Domain& domain, std::uint64_t bits) {
  return domain.is_signed ? std::to_string(static_cast<std::int64_t>(bits)) : std::to_string(bits);
}

std::string portable_name(const Spec& type, EnumNames enums) {
  if (enums == EnumNames::by_order && type.is_reflected && is_scalar(type)) return "enum";
  if (!type.name.empty()) return type.name;
  std::vector<std::string> parts;
  for (const Spec* part : type.parts) parts.push_back(portable_name(*part, enums));
  switch (type.kind) {
    case Kind::integer:
      return type.style == Style::character ? "char"
                                            : concat(type.is_signed ? "int" : "uint", int{type.width});
    case Kind::floating: return type.width == 32 ? "float" : "double";
    case Kind::enumeration: return "bool";
    case Kind::bytes: return type.style == Style::text ? "string" : "bytes";
    case Kind::sequence: return concat("list<", parts[0], ">");
    case Kind::record:
      if (type.style == Style::wide_float) return "long double";
      if (type.style == Style::wide_integer) return parts.size() == 3 ? "int128" : "uint128";
      return concat("tuple<", join(parts, ","), ">");
    default:
      if (type.style == Style::optional) return concat("optional<", parts[1], ">");
      std::ranges::sort(parts);
      return concat("variant<", join(parts, ","), ">");
  }
}

}  // namespace

std::string bare_type_name(std::string_view spelling) {
  std::string name;
  int depth = 0;
  for (const char letter : spelling) {
    depth += letter == '<' ? 1 : 0;
    if (depth == 0 && letter == ':') {
      name.clear();
    } else if (depth == 0 && letter != '(' && letter != ')' && letter != ' ') {
      name += letter;
    }
    depth -= letter == '>' ? 1 : 0;
  }
  return name;
}

SpecHandle::SpecHandle() : spec_(new Spec) {}
SpecHandle::SpecHandle(const Spec& shared) : spec_(const_cast<Spec*>(&shared)) { ++spec_->references; }
SpecHandle::SpecHandle(const SpecHandle& other) : SpecHandle(*other) {}

SpecHandle& SpecHandle::operator=(const SpecHandle& other) {
  SpecHandle copy(other);
  std::swap(spec_, copy.spec_);
  return *this;
}

SpecHandle::~SpecHandle() {
  if (--spec_->references > 0) return;
  if (spec_->builder != nullptr) spec_->builder->destroy(spec_->state);
  delete spec_;
}

Spec* new_type_spec() {
  auto* spec = new Spec;
  spec->is_type = true;
  return spec;
}

void set_builder(Spec& spec, const Builder& builder, const void* state) {
  spec.builder = &builder;
  spec.state = state;
}

void define_integer(Spec& spec, int width, bool is_signed, std::uint64_t low, std::uint64_t high, Site site) {
  define_enumeration(spec, width, is_signed, Style::plain);
  spec.kind = Kind::integer;
  spec.site = site;
  spec.low = low;
  spec.high = high;
  if (is_signed ? static_cast<std::int64_t>(low) > static_cast<std::int64_t>(high) : low > high) {
    throw_error(site, concat("gen::integer(", integer_text(spec, low), ", ", integer_text(spec, high),
                             ") has no values; both bounds are included, and the lower comes first"));
  }
}

void define_floating(Spec& spec, int width) {
  define_enumeration(spec, width, true, Style::plain);
  spec.kind = Kind::floating;
}

void define_floating(Spec& spec, int width, double low, double high, Site site) {
  if (!(low <= high))
    throw_error(site, "gen::floating has no values; give the lower bound first, and no NaN");
  define_floating(spec, width);
  spec.is_signed = false;
  spec.low = std::bit_cast<std::uint64_t>(low);
  spec.high = std::bit_cast<std::uint64_t>(high);
  if (low == 0 && high == 0) spec.low = spec.high = 0;
}

void define_enumeration(Spec& spec, int width, bool is_signed, Style style) {
  spec.kind = Kind::enumeration;
  spec.style = style;
  spec.width = static_cast<std::uint8_t>(width);
  spec.is_signed = is_signed;
}

void define_index(Spec& spec, std::size_t count, Site site) {
  if (count == 0) throw_error(site, "gen::element_of has no values; give it at least one");
  define_enumeration(spec, 64, false, Style::plain);
  spec.high = count - 1;
}

void define_bytes(Spec& spec, Style style, std::uint64_t min_length, std::uint64_t max_length, Site site) {
  define_lengths(spec, Kind::bytes, style, min_length, max_length, site);
}

void define_sequence(Spec& spec, Style style, const Spec& element, std::uint64_t min_length,
                     std::uint64_t max_length, Site site) {
  define_lengths(spec, Kind::sequence, style, min_length, max_length, site);
  add_part(spec, element);
}

void define_record(Spec& spec, Style style) {
  spec.kind = Kind::record;
  spec.style = style;
}

void define_choice(Spec& spec, Style style, Site site) {
  spec.kind = Kind::choice;
  spec.style = style;
  spec.site = site;
}

void define_optional(Spec& spec, const Spec& value) {
  define_choice(spec, Style::optional);
  add_part(spec, type_spec<std::monostate>(), 1);
  add_part(spec, value, 3);
}

void define_map(Spec& spec, Style style, const Spec& inner) {
  define_wrapper(spec, Role::map, inner);
  spec.style = style;
}

void define_filter(Spec& spec, const Spec& inner, Site site) {
  define_wrapper(spec, Role::shape, inner);
  spec.kind = Kind::filter;
  spec.site = site;
}

void define_bind(Spec& spec, const Spec& first, SpecHandle (*second)(const void*, const Node&)) {
  define_wrapper(spec, Role::shape, first);
  spec.kind = Kind::bind;
  spec.second = second;
}

void define_named(Spec& spec, std::string_view name, const Spec& inner) {
  define_wrapper(spec, Role::named, inner);
  spec.name = name;
}

void define_reference(Spec& spec, Site site) {
  spec.role = Role::reference;
  spec.site = site;
}

void define_wide_text(Spec& spec, int width, bool is_signed) {
  Spec& unit = *new_type_spec();
  const std::uint64_t high = UINT64_MAX >> (64 - width + (is_signed ? 1 : 0));
  define_integer(unit, width, is_signed, is_signed ? ~high : 0, high);
  unit.style = Style::code_unit;
  define_sequence(spec, Style::text, unit, 0, unbounded_length);
}

void define_seeded(Spec& spec, const Spec& inner, std::size_t count, Node (*seed)(const void*, std::size_t),
                   Site site) {
  define_named(spec, {}, inner);
  spec.site = site;
  spec.holds_seeds = spec.holds_seeds || count > 0;
  spec.seed_count = count;
  spec.seed = seed;
}

void set_calendar(Spec& spec, std::int64_t tick_numerator, std::int64_t tick_denominator) {
  if (spec.kind != Kind::integer) return;
  spec.style = Style::time;
  spec.tick_numerator = tick_numerator;
  spec.tick_denominator = tick_denominator;
}

void add_field(Spec& message, std::string_view name, const Spec& part, bool is_required) {
  add_part(message, part);
  add_name(message, name);
  message.required.push_back(is_required);
}

void add_name(Spec& spec, std::string_view name) { spec.names.emplace_back(name); }
void add_member_place(Spec& spec, std::size_t place) { spec.places.push_back(place); }

void add_constant_size(Spec& spec, std::size_t elements) {
  spec.sizes.push_back(static_cast<std::uint32_t>(elements));
}

void define_source(Spec& spec) { spec.role = Role::source; }
void tie_reference(Spec& reference, const Spec& target) { reference.parts = {&target}; }
void add_enumerator(Spec& spec, std::uint64_t value) { spec.values.push_back(value); }
void set_style(Spec& spec, Style style) { spec.style = style; }

void add_part(Spec& spec, const Spec& part, std::uint64_t weight) {
  if (weight == 0) throw Error("gen::weighted needs a weight above 0; leave the alternative out instead");
  spec.parts.push_back(&part);
  spec.holds_seeds = spec.holds_seeds || part.holds_seeds;
  if (spec.kind == Kind::choice) spec.values.push_back(weight);
}

void add_argument(Spec& arguments, const char* name, const Spec& generator) {
  add_part(arguments, generator);
  arguments.names.emplace_back(name);
}

void set_alphabet(Spec& spec, std::string_view alphabet, Site site) {
  if (alphabet.empty())
    throw_error(site, "gen::string_of has an empty alphabet; give it at least one character");
  for (const char letter : alphabet) {
    if (spec.alphabet.find(letter) == std::string::npos) spec.alphabet += letter;
  }
}

void set_names(Spec& spec, std::string_view type, std::string_view members) {
  spec.name = bare_type_name(type);
  while (!members.empty()) {
    const std::size_t end = std::min(members.find(','), members.size());
    spec.names.push_back(bare_type_name(members.substr(0, end)));
    members.remove_prefix(std::min(end + 1, members.size()));
  }
}

void require_range(const Spec& spec, std::int64_t low, std::uint64_t high) {
  if (!spec.is(Kind::integer)) return;
  const bool starts_negative = spec.is_signed && static_cast<std::int64_t>(spec.low) < 0;
  const bool ends_negative = spec.is_signed && static_cast<std::int64_t>(spec.high) < 0;
  if ((!starts_negative || static_cast<std::int64_t>(spec.low) >= low) &&
      (ends_negative || spec.high <= high))
    return;
  throw_error(spec.site,
              concat("gen::integer(", integer_text(spec, spec.low), ", ", integer_text(spec, spec.high),
                     ") does not fit a type that holds ", low, " to ", high, "; narrow the range"));
}

Node simplest_of(const Spec& type) { return *shape_of(type).simplest; }
bool is_enumerator(const Spec& type, std::uint64_t value) { return admits_scalar(type, value); }

std::string to_string(Site site) { return site.file == nullptr ? "" : concat(site.file, ':', site.line); }

void throw_error(Site site, std::string_view message) {
  throw Error(concat(to_string(site), site.file == nullptr ? "" : ": ", message));
}

const Spec& underlying(const Spec& spec) {
  const Spec* inner = &spec;
  for (int steps = 0; inner->role >= Role::map; ++steps) {
    if (inner->role == Role::reference && (inner->parts.empty() || steps > 1000)) {
      throw_error(inner->site,
                  "gen::recursive has no base case; add an alternative that does not use `self`");
    }
    inner = inner->parts[0];
  }
  return *inner;
}

std::vector<std::string> alternative_names(const Spec& variant, EnumNames enums) {
  std::vector<std::string> plain;
  std::vector<std::string> names;
  for (const Spec* part : variant.parts) {
    plain.push_back(portable_name(*part, enums));
    const auto uses = std::ranges::count(plain, plain.back());
    names.push_back(uses == 1 ? plain.back() : concat(plain.back(), '#', uses));
  }
  return names;
}

}  // namespace coppice::detail
