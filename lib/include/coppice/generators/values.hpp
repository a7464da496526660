// Generators that are made of no other generator.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "coppice/detail/far_enumerators.hpp"
#include "coppice/gen.hpp"

namespace coppice::detail {

// What `just` and `element_of` hold: a string literal becomes a std::string.
template <class T>
using Held = std::conditional_t<std::is_same_v<std::decay_t<T>, const char*> ||
                                    std::is_same_v<std::decay_t<T>, std::string_view>,
                                std::string, std::decay_t<T>>;

template <class Chosen, class... Others>
using ChosenOrCommon = typename std::conditional_t<std::is_void_v<Chosen>, std::common_type<Others...>,
                                                   std::type_identity<Chosen>>::type;

template <class T>
struct ReadType {
  [[gnu::always_inline]] T operator()(const Node& tree) const { return Type<T>::read(tree); }
};

// A generator whose trees are trees of its type too.
template <class T>
Gen<T> read_as_type(const SpecHandle& spec) {
  return Access::make<T>(spec, ReadType<T>{});
}

template <class T>
Gen<T> packed(Style style, std::size_t min_length, std::size_t max_length, Site site) {
  const SpecHandle spec;
  define_bytes(*spec, style, min_length, max_length, site);
  return read_as_type<T>(spec);
}

// The shrinker cannot see into a constant, and must not take a long one for simpler than a short list.
template <class T>
void measure_constant([[maybe_unused]] Spec& spec, [[maybe_unused]] const T& value) {
  if constexpr (Container<T>) add_constant_size(spec, value.size());
}

template <class T>
Gen<T> element_of(std::vector<T> values, Site site) {
  const SpecHandle spec;
  define_index(*spec, values.size(), site);
  for (const auto& value : values) measure_constant(*spec, value);
  return Access::make<T>(spec,
                         [values = std::move(values)](const Node& tree) -> T { return values[tree.bits]; });
}

template <class Range>
auto held_values(const Range& values) {
  using Element = std::remove_cvref_t<decltype(*std::begin(values))>;
  std::vector<Held<Element>> held(std::begin(values), std::end(values));
  if constexpr (std::is_array_v<Range> && std::is_same_v<Element, char>) {
    if (held.back() == '\0') held.pop_back();  // A string literal's end is none of its letters.
  }
  return held;
}

// Fails to compile, at the innermost type within T that has no generator.
template <class T, class... Enclosing>
constexpr bool require_generator() {
  if constexpr ((std::is_same_v<T, Enclosing> || ...)) {
    return true;
  } else if constexpr (std::is_enum_v<T>) {
    if constexpr (!Derived<T> && sizeof(T) > 1) return std::is_void_v<decltype(refuse_far_enumerators(T()))>;
    return true;
  } else if constexpr (requires { typename Type<T>::Parts; }) {
    return []<class... Parts>(TypeList<Parts...>) {
      return (require_generator<std::remove_cv_t<Parts>, T, Enclosing...>() && ...);
    }(typename Type<T>::Parts{});
  } else if constexpr (std::is_class_v<T> && std::is_aggregate_v<T>) {
    static_assert(
        Derived<T>,
        "Coppice: gen::any cannot see the members of a struct with a base class, a bit-field, a union, "
        "a reference, packing or over 64 members. Add COPPICE_DERIVE(Type, members...) beside it, or "
        "build it with gen::construct or gen::map");
    return false;
  } else {
    static_assert(
        Derived<T>,
        "Coppice: gen::any has no generator for this type. Add COPPICE_DERIVE(Type, members...) beside "
        "it, or build it with gen::map or gen::construct");
    return false;
  }
}

}  // namespace coppice::detail

namespace coppice::gen {

// Every value of a built-in, standard or derived type, an aggregate or an enum.
template <class T>
Gen<T> any() {
  using namespace detail;
  if constexpr (require_generator<T>()) {
    const SpecHandle spec;
    define_named(*spec, {}, type_spec<T>());
    return read_as_type<T>(spec);
  } else {
    __builtin_unreachable();
  }
}

// From `low` to `high`, both included. The type is T, or else the one that the bounds have in common.
template <class T = void, detail::Integer Low, detail::Integer High>
auto integer(Low low, High high, detail::Site site = detail::Site::here()) {
  using Value = detail::ChosenOrCommon<T, Low, High>;
  static_assert(
      detail::Integer<Value>,
      "Coppice: gen::integer makes integers of up to 64 bits. Use gen::any or gen::map for other types");
  if (!detail::fits<Value>(low) || !detail::fits<Value>(high)) {
    throw_error(site,
                "a bound of gen::integer does not fit its type; name a wider one, as in gen::integer<long>");
  }
  const detail::SpecHandle spec;
  define_integer(*spec, sizeof(Value) * 8, std::is_signed_v<Value>, static_cast<std::uint64_t>(low),
                 static_cast<std::uint64_t>(high), site);
  return detail::read_as_type<Value>(spec);
}

// From `low` to `high`, both included, and never NaN. A float if both bounds are, else a double.
template <class T = void, class Low, class High>
auto floating(Low low, High high, detail::Site site = detail::Site::here()) {
  using Common = detail::ChosenOrCommon<T, Low, High>;
  using Value = std::conditional_t<std::is_same_v<Common, float>, float, double>;
  const detail::SpecHandle spec;
  define_floating(*spec, sizeof(Value) * 8, static_cast<Value>(low), static_cast<Value>(high), site);
  return detail::read_as_type<Value>(spec);
}

// A std::chrono duration from `low` to `high`, both included, in the finer of their units.
template <detail::Duration Low, detail::Duration High>
auto duration(Low low, High high, detail::Site site = detail::Site::here()) {
  using namespace detail;
  using Value = std::common_type_t<Low, High>;
  const SpecHandle spec;
  const auto define = [&](const auto& counts) {
    define_named(*spec, {}, Access::spec(counts));
    return Access::make<Value>(spec,
                               [counts](const Node& tree) { return Value(Access::build(counts, tree)); });
  };
  if constexpr (Integer<typename Value::rep>) {
    return define(integer(Value(low).count(), Value(high).count(), site));
  } else {
    return define(floating(Value(low).count(), Value(high).count(), site));
  }
}

// These are templates only so that a file pays for those that it uses.

template <class T = bool>
Gen<T> boolean() {
  return any<T>();
}

// Any bytes, favouring text. Lengths count bytes.
template <class T = std::string>
Gen<T> string(std::size_t min_length = 0, std::size_t max_length = detail::unbounded_length,
              detail::Site site = detail::Site::here()) {
  return detail::packed<T>(detail::Style::text, min_length, max_length, site);
}

// Only the bytes of `alphabet`, of which the first is the simplest.
template <class T = std::string>
Gen<T> string_of(std::string_view alphabet, std::size_t min_length = 0,
                 std::size_t max_length = detail::unbounded_length,
                 detail::Site site = detail::Site::here()) {
  const detail::SpecHandle spec;
  define_bytes(*spec, detail::Style::text, min_length, max_length, site);
  set_alphabet(*spec, alphabet, site);
  return detail::read_as_type<T>(spec);
}

// Bytes below 128, control characters included.
template <class T = std::string>
Gen<T> ascii(std::size_t min_length = 0, std::size_t max_length = detail::unbounded_length,
             detail::Site site = detail::Site::here()) {
  return string_of<T>(detail::ascii_alphabet(), min_length, max_length, site);
}

// Valid UTF-8. Lengths count bytes.
template <class T = std::string>
Gen<T> utf8(std::size_t min_length = 0, std::size_t max_length = detail::unbounded_length,
            detail::Site site = detail::Site::here()) {
  return detail::packed<T>(detail::Style::utf8, min_length, max_length, site);
}

template <detail::Byte T = std::uint8_t>
Gen<std::vector<T>> bytes(std::size_t min_length = 0, std::size_t max_length = detail::unbounded_length,
                          detail::Site site = detail::Site::here()) {
  return detail::packed<std::vector<T>>(detail::Style::plain, min_length, max_length, site);
}

template <class T>
Gen<detail::Held<T>> just(T value) {
  using Value = detail::Held<T>;
  const detail::SpecHandle spec;
  define_index(*spec, 1, {});
  Value held(std::move(value));
  detail::measure_constant(*spec, held);
  return detail::Access::make<Value>(spec, [held = std::move(held)](const detail::Node&) { return held; });
}

// One of these values. Earlier ones are simpler.
template <class T>
Gen<detail::Held<T>> element_of(std::initializer_list<T> values, detail::Site site = detail::Site::here()) {
  return detail::element_of(detail::held_values(values), site);
}

template <class Range>
requires requires(const Range& range) { std::begin(range); }
auto element_of(const Range& values, detail::Site site = detail::Site::here()) {
  return detail::element_of(detail::held_values(values), site);
}

}  // namespace coppice::gen
