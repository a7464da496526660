// Describable types: those whose values convert to a tree and back through the type alone.
//
// A specialisation of Type<T> has `Parts` (the types within T), `define` (fills in the spec) or `spec`
// (gives one of its own), `read` (tree to value) and `write` (value to tree). The scalars are here.
#pragma once

#include <bit>
#include <cstddef>
#include <limits>
#include <type_traits>
#include <utility>

#include "coppice/derive.hpp"
#include "coppice/detail/spec.hpp"

namespace coppice::detail {

template <class... Ts>
struct TypeList {};

template <class T>
struct Type {};

// A type owns its values if it holds no view, and has no members that a derive could have left out.
enum class Purpose { storing, owning };

template <Purpose P, class T, class... Enclosing>
constexpr bool has_type() {
  if constexpr ((std::is_same_v<T, Enclosing> || ...)) {
    return true;
  } else if constexpr (P == Purpose::owning &&
                       (requires { typename Type<T>::Owner; } || (std::is_class_v<T> && Derived<T>))) {
    return false;
  } else if constexpr (requires { typename Type<T>::Parts; }) {
    return []<class... Parts>(TypeList<Parts...>) {
      return (has_type<P, std::remove_cv_t<Parts>, T, Enclosing...>() && ...);
    }(typename Type<T>::Parts{});
  } else {
    return false;
  }
}

template <class T>
constexpr bool describable = has_type<Purpose::storing, T>();

// Never freed. It is handed out before it is defined, which ties the knot of a recursive type.
Spec* new_type_spec();

template <class T>
const Spec& type_spec() {
  if constexpr (requires { Type<std::remove_cv_t<T>>::spec(); }) {
    return Type<std::remove_cv_t<T>>::spec();
  } else {
    static Spec* spec = nullptr;
    if (spec == nullptr) {
      spec = new_type_spec();
      Type<std::remove_cv_t<T>>::define(*spec);
    }
    return *spec;
  }
}

template <class T>
Node write_value(const T& value) {
  return Type<T>::write(value);
}

template <class... Ts>
Node write_all(const Ts&... values) {
  Node* items = new_items(sizeof...(Ts));
  [[maybe_unused]] std::size_t next = 0;
  ((items[next++] = write_value(values)), ...);
  return list_node(items, sizeof...(Ts));
}

template <class T>
concept Integer = std::is_integral_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8;

template <class T>
concept Floating = std::is_same_v<T, float> || std::is_same_v<T, double>;

template <class T>
concept Byte = std::is_same_v<T, std::uint8_t> || std::is_same_v<T, std::byte>;

template <class T>
concept CodeUnit = std::is_same_v<T, wchar_t> || std::is_same_v<T, char8_t> || std::is_same_v<T, char16_t> ||
    std::is_same_v<T, char32_t>;

template <class T>
struct ScalarType {
  using Parts = TypeList<>;
  static T read(const Node& node) { return static_cast<T>(node.bits); }
  static Node write(T value) { return scalar_node(static_cast<std::uint64_t>(value)); }
};

template <>
struct Type<bool> : ScalarType<bool> {
  static void define(Spec& spec) {
    define_index(spec, 2, {});
    set_style(spec, Style::boolean);
  }
};

template <Integer T>
struct Type<T> : ScalarType<T> {
  static void define(Spec& spec) {
    define_integer(spec, sizeof(T) * 8, std::is_signed_v<T>,
                   static_cast<std::uint64_t>(std::numeric_limits<T>::min()), std::numeric_limits<T>::max());
    if constexpr (std::is_same_v<T, char>) set_style(spec, Style::character);
  }
};

template <>
struct Type<std::byte> : ScalarType<std::byte> {
  static void define(Spec& spec) { Type<std::uint8_t>::define(spec); }
};

template <class T>
constexpr const char* spelling_of_type() {
  return __PRETTY_FUNCTION__;
}

template <auto... Values>
constexpr const char* spelling_of_values() {
  return __PRETTY_FUNCTION__;
}

// The values among which reflection looks for enumerators.
template <class T, class Limits = std::numeric_limits<std::underlying_type_t<T>>>
struct EnumWindow {
  static constexpr int low = Limits::is_signed ? -128 : 0;
  static constexpr int high = sizeof(T) == 1 ? static_cast<int>(Limits::max()) : 1023;
};

// A cast would be no constant beyond the range of an enum with no fixed type.
template <class T>
constexpr T enum_value(int number) {
  return __builtin_bit_cast(T, static_cast<std::underlying_type_t<T>>(number));
}

template <class T, int... I>
constexpr const char* spelling_of_enumerators(std::integer_sequence<int, I...>) {
  // Looking into an enum makes Clang instantiate its enumerators, if it is a template's member.
  static_cast<void>(requires { T::coppice_enumerator; });
  return spelling_of_values<__builtin_bit_cast(
      T, static_cast<std::underlying_type_t<T>>(EnumWindow<T>::low + I))...>();
}

template <class T>
requires std::is_enum_v<T>
struct Type<T> : ScalarType<T> {
  static void add_reflected(Spec& spec) {
    using Window = EnumWindow<T>;
    constexpr const char* values =
        spelling_of_enumerators<T>(std::make_integer_sequence<int, Window::high - Window::low + 1>());
    add_spelled_enumerators(spec, values, Window::low);
  }
  static void define(Spec& spec) {
    define_enumeration(spec, sizeof(T) * 8, std::is_signed_v<std::underlying_type_t<T>>, Style::plain);
    if constexpr (Derived<T>) {
      [&]<auto... Values>(Derivation<Values...> derivation) {
        (add_enumerator(spec, static_cast<std::uint64_t>(Values)), ...);
        set_names(spec, derivation.type, derivation.names);
      }
      (derivation_of<T>());
      compare_with_reflection(spec, add_reflected);
    } else {
      add_reflected(spec);
      set_spelled_name(spec, spelling_of_type<T>());
    }
  }
};

template <Floating T>
struct Type<T> {
  using Parts = TypeList<>;
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  static void define(Spec& spec) { define_floating(spec, sizeof(T) * 8); }
  static T read(const Node& node) { return std::bit_cast<T>(static_cast<Bits>(node.bits)); }
  static Node write(T value) { return scalar_node(std::bit_cast<Bits>(value)); }
};

#ifdef __SIZEOF_INT128__
template <class T>
requires std::is_same_v<T, __int128_t> || std::is_same_v<T, __uint128_t>
struct Type<T> {
  using Parts = TypeList<>;
  static constexpr bool is_signed = std::is_same_v<T, __int128_t>;

  static void define(Spec& spec) {
    define_record(spec, Style::wide_integer);
    add_part(spec, type_spec<std::uint64_t>());
    add_part(spec, type_spec<std::uint64_t>());
    if (is_signed) add_part(spec, type_spec<bool>());
  }
  static T read(const Node& node) {
    const __uint128_t magnitude = __uint128_t{node.items[0].bits} << 64 | node.items[1].bits;
    return static_cast<T>(is_signed && node.items[2].bits != 0 ? -magnitude : magnitude);
  }
  static Node write(T value) {
    const auto bits = static_cast<__uint128_t>(value);
    const bool negative = is_signed && bits >> 127 != 0;
    const __uint128_t magnitude = negative ? -bits : bits;
    const auto high = static_cast<std::uint64_t>(magnitude >> 64);
    const auto low = static_cast<std::uint64_t>(magnitude);
    return is_signed ? write_all(high, low, negative) : write_all(high, low);
  }
};
#endif

template <class T>
concept Duration = !Derived<T> && requires(T duration) {
  typename T::period;
  T(duration.count());
  T::zero();
};

template <Duration T>
struct Type<T> {
  using Parts = TypeList<typename T::rep>;
  static void define(Spec& spec) { Type<typename T::rep>::define(spec); }
  static T read(const Node& node) { return T(Type<typename T::rep>::read(node)); }
  static Node write(T value) { return write_value(value.count()); }
};

}  // namespace coppice::detail
