// Views, and what keeps their elements alive through an execution.
#pragma once

#include <new>
#include <span>
#include <string_view>

#include "coppice/detail/standard_types.hpp"

namespace coppice::detail {

// Room for exactly `count` elements, so that a sanitizer sees an access beyond them. It lasts until the
// execution ends, and then `destroy` gets those that were counted in `made`.
struct Lent {
  void* elements;
  std::size_t& made;
};
Lent lend(std::size_t count, std::size_t size, std::size_t alignment, void (*destroy)(void*, std::size_t));

template <class T>
Lent lend(std::size_t count) {
  return lend(count, sizeof(T), alignof(T),
              [](void* elements, std::size_t made) { std::destroy_n(static_cast<T*>(elements), made); });
}

// The value that `make` returns, alive until the execution ends.
template <class T, class Make>
T& kept_alive(const Make& make) {
  const Lent lent = lend<T>(1);
  T* const value = ::new (lent.elements) T(make());
  lent.made = 1;
  return *value;
}

template <class View, class Owner>
View view_of(Owner owner) {
  using Element = typename View::value_type;
  const Lent lent = lend<Element>(owner.size());
  auto* const first = static_cast<Element*>(lent.elements);
  if constexpr (std::is_trivial_v<Element> && requires { Element(*owner.data()); }) {
    if (!owner.empty()) __builtin_memcpy(first, owner.data(), owner.size() * sizeof(Element));
  } else {
    for (auto&& element : owner) {
      ::new (static_cast<void*>(first + lent.made)) Element(std::move(element));
      ++lent.made;
    }
  }
  return View(first, owner.size());
}

// A view is generated and stored as the container that would own its elements.
template <class View, class Container>
struct ViewType {
  using Owner = Container;
  using Element = typename View::value_type;
  using Parts = TypeList<Element>;
  static void define(Spec& spec) { Type<Owner>::define(spec); }
  static constexpr bool is_packed =
      std::is_same_v<Owner, std::string> || (Byte<Element> && std::is_same_v<Owner, std::vector<Element>>);

  static View read(const Node& node) {
    if constexpr (is_packed) {
      return view_of<View>(std::span(reinterpret_cast<const Element*>(node.bytes), node.count));
    } else {
      return view_of<View>(Type<Owner>::read(node));
    }
  }
  static Node write(View value) {
    if constexpr (is_packed) {
      return bytes_node(value.data(), value.size());
    } else {
      return write_range<Element>(value, value.size());
    }
  }
};

template <class Letter>
struct Type<std::basic_string_view<Letter>>
    : ViewType<std::basic_string_view<Letter>, std::basic_string<Letter>> {};

template <class T, std::size_t N>
struct Type<std::span<T, N>> : ViewType<std::span<T, N>, std::array<std::remove_cv_t<T>, N>> {};

template <class T>
struct Type<std::span<T>>
    : ViewType<std::span<T>, std::conditional_t<std::is_same_v<const T, const char>, std::string,
                                                std::vector<std::remove_cv_t<T>>>> {};

template <class T>
concept View = requires {
  typename Type<T>::Owner;
};

// Whether a `Result` that was made from a `Source` could point into it.
template <class Result, class Source>
constexpr bool may_borrow = !std::is_scalar_v<Source> && !has_type<Purpose::owning, Result>();

}  // namespace coppice::detail
