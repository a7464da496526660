// The standard library's describable types. Containers are told by their members, to spare their headers.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "coppice/detail/type.hpp"

namespace coppice::detail {

template <>
struct Type<std::string> {
  using Parts = TypeList<>;
  static void define(Spec& spec) { define_bytes(spec, Style::text, 0, unbounded_length); }
  static std::string read(const Node& node) {
    return {reinterpret_cast<const char*>(node.bytes), node.count};
  }
  static Node write(const std::string& value) { return bytes_node(value.data(), value.size()); }
};

template <Byte T>
struct Type<std::vector<T>> {
  using Parts = TypeList<>;
  static void define(Spec& spec) { define_bytes(spec, Style::plain, 0, unbounded_length); }
  static std::vector<T> read(const Node& node) {
    const auto* first = reinterpret_cast<const T*>(node.bytes);
    return std::vector<T>(first, first + node.count);
  }
  static Node write(const std::vector<T>& value) { return bytes_node(value.data(), value.size()); }
};

// As the standard containers are. A class that only looks like one, or extends one, may hold more.
template <class T>
constexpr bool takes_allocator = false;
template <template <class...> class C, class... Arguments>
requires requires { typename C<Arguments...>::allocator_type; }
constexpr bool takes_allocator<C<Arguments...>> =
    (std::is_same_v<typename C<Arguments...>::allocator_type, Arguments> || ...);

template <class T>
concept Container = takes_allocator<T> && !Derived<T> && requires(T container) {
  container.size();
  container.erase(container.begin());
};

template <class T>
concept Keyed = requires {
  typename T::key_type;
};

template <class T>
concept UniqueKeys = requires {
  typename T::insert_return_type;
};

// What is inserted: for a map, a pair whose key is not const.
template <class T>
struct ElementOf {
  using type = typename T::value_type;
};
template <class T>
requires requires { typename T::mapped_type; }
struct ElementOf<T> {
  using type = std::pair<typename T::key_type, typename T::mapped_type>;
};

template <class T>
constexpr Style container_style() {
  if constexpr (!UniqueKeys<T>) return Style::plain;
  return std::is_same_v<typename T::value_type, typename ElementOf<T>::type> ? Style::set : Style::map;
}

template <Container T, class Read>
T read_container(const Node& node, const Read& read) {
  T container;
  if constexpr (!Keyed<T> && requires { container.reserve(node.count); }) container.reserve(node.count);
  for (std::uint32_t i = 0; i < node.count; ++i) {
    if constexpr (Keyed<T>) {
      container.insert(read(node.items[i]));
    } else {
      container.push_back(read(node.items[i]));
    }
  }
  return container;
}

template <class Element, bool Sorted = false, class Range>
Node write_range(const Range& range, std::size_t size) {
  Node* items = new_items(size);
  std::size_t next = 0;
  for (const auto& element : range) items[next++] = Type<std::remove_cv_t<Element>>::write(element);
  return Sorted ? sorted_list_node(items, size) : list_node(items, size);
}

template <Container T>
struct Type<T> {
  using Element = typename ElementOf<T>::type;
  using Parts = TypeList<Element>;
  static void define(Spec& spec) {
    if constexpr (CodeUnit<Element> && requires { typename T::traits_type; }) {
      define_wide_text(spec, sizeof(Element) * 8, std::is_signed_v<Element>);
    } else {
      define_sequence(spec, container_style<T>(), type_spec<Element>(), 0, unbounded_length);
    }
  }
  static T read(const Node& node) { return read_container<T>(node, Type<Element>::read); }
  static Node write(const T& value) {
    // The order of a hash table is an accident, and must not change a failure's ID.
    constexpr bool unordered = requires { typename T::hasher; };
    return write_range<typename T::value_type, unordered>(value, value.size());
  }
};

template <class T, std::size_t N>
struct Type<T[N]> {
  using Parts = TypeList<T>;
  static void define(Spec& spec) { define_sequence(spec, Style::plain, type_spec<T>(), N, N); }
  static Node write(const T (&value)[N]) { return write_range<T>(value, N); }
};

template <class T>
void read_into(T& target, const Node& node) {
  if constexpr (std::is_array_v<T>) {
    for (std::size_t i = 0; i < std::extent_v<T>; ++i) read_into(target[i], node.items[i]);
  } else {
    target = Type<T>::read(node);
  }
}

template <class T, std::size_t N, class Read>
std::array<T, N> read_array(const Node& node, const Read& read) {
  if constexpr (std::is_default_constructible_v<T> && std::is_move_assignable_v<T>) {
    std::array<T, N> array{};
    const Node* item = node.items;
    for (T& element : array) element = read(*item++);
    return array;
  } else {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return std::array<T, N>{read(node.items[I])...};
    }
    (std::make_index_sequence<N>{});
  }
}

template <class T, std::size_t N>
struct Type<std::array<T, N>> {
  using Parts = TypeList<T>;
  static void define(Spec& spec) { define_sequence(spec, Style::plain, type_spec<T>(), N, N); }
  static std::array<T, N> read(const Node& node) {
    return read_array<T, N>(node, [](const Node& item) { return Type<T>::read(item); });
  }
  static Node write(const std::array<T, N>& value) { return write_range<T>(value, N); }
};

template <class T>
concept Bitset = !Derived<T> && requires(T bits) {
  bits.flip().to_ullong();
  typename std::integral_constant<std::size_t, T().size()>;
};

template <Bitset T>
struct Type<T> {
  using Parts = TypeList<>;
  static constexpr std::size_t size = T().size();
  static void define(Spec& spec) { define_sequence(spec, Style::plain, type_spec<bool>(), size, size); }
  static T read(const Node& node) {
    T bits;
    for (std::uint32_t i = 0; i < node.count; ++i) bits[i] = node.items[i].bits != 0;
    return bits;
  }
  static Node write(const T& value) {
    Node* items = new_items(size);
    for (std::size_t i = 0; i != size; ++i) items[i] = scalar_node(value[i]);
    return list_node(items, size);
  }
};

template <class T, class... Ts>
struct TupleType {
  using Parts = TypeList<Ts...>;
  static void define(Spec& spec) {
    define_record(spec, Style::tuple);
    (add_part(spec, type_spec<Ts>()), ...);
  }
  static T read(const Node& node) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return T{Type<std::remove_cv_t<Ts>>::read(node.items[I])...};
    }
    (std::index_sequence_for<Ts...>{});
  }
  static Node write(const T& value) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) { return write_all(std::get<I>(value)...); }
    (std::index_sequence_for<Ts...>{});
  }
};

template <class... Ts>
struct Type<std::tuple<Ts...>> : TupleType<std::tuple<Ts...>, Ts...> {};

template <class A, class B>
struct Type<std::pair<A, B>> : TupleType<std::pair<A, B>, A, B> {};

template <class T, class Value>
struct NullableType {
  using Parts = TypeList<Value>;
  static void define(Spec& spec) { define_optional(spec, type_spec<Value>()); }
  static T read(const Node& node) {
    if (node.count == 0) return T();
    if constexpr (std::is_same_v<T, std::optional<Value>>) {
      return T(std::in_place, Type<std::remove_cv_t<Value>>::read(*node.items));
    } else {
      return T(new Value(Type<std::remove_cv_t<Value>>::read(*node.items)));
    }
  }
  static Node write(const T& value) {
    return value ? choice_node(1, write_value(*value)) : choice_node(0, write_all());
  }
};

template <class T>
struct Type<std::optional<T>> : NullableType<std::optional<T>, T> {};

// A pointer to a polymorphic class may hold more than its type says.
template <class T>
concept PlainPointee = !std::is_array_v<T> && std::is_object_v<T> && requires {
  sizeof(T);
  requires !std::is_polymorphic_v<T>;
};

template <PlainPointee T>
struct Type<std::unique_ptr<T>> : NullableType<std::unique_ptr<T>, T> {};

template <PlainPointee T>
struct Type<std::shared_ptr<T>> : NullableType<std::shared_ptr<T>, T> {};

template <>
struct Type<std::monostate> {
  using Parts = TypeList<>;
  static void define(Spec& spec) {
    define_record(spec, Style::plain);
    set_names(spec, "monostate", "");
  }
  static std::monostate read(const Node&) { return {}; }
  static Node write(std::monostate) { return write_all(); }
};

template <class... Ts>
struct Type<std::variant<Ts...>> {
  using Parts = TypeList<Ts...>;
  using Variant = std::variant<Ts...>;

  static void define(Spec& spec) {
    define_choice(spec, Style::variant);
    (add_part(spec, type_spec<Ts>()), ...);
  }
  template <std::size_t I = 0>
  static Variant read_from(const Node& node) {
    if constexpr (I + 1 < sizeof...(Ts)) {
      if (node.count != I) return read_from<I + 1>(node);
    }
    return Variant(std::in_place_index<I>, Type<std::variant_alternative_t<I, Variant>>::read(*node.items));
  }
  static Variant read(const Node& node) { return read_from(node); }
  static Node write(const Variant& value) {
    Node item{};
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      ((value.index() == I ? void(item = write_value(*std::get_if<I>(&value))) : void()), ...);
    }
    (std::index_sequence_for<Ts...>{});
    return choice_node(value.index(), item);
  }
};

}  // namespace coppice::detail
