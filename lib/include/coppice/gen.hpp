// Gen<T>: a generator of T. It is an untyped spec, on which the engine works, and a function that builds a
// T from a tree of that spec. Copies are cheap and share both.
#pragma once

#include <string>
#include <type_traits>
#include <utility>

#include "coppice/detail/show.hpp"

namespace coppice {

template <class T>
class Gen;

namespace detail {

// What the engine may ask of a generator's typed half.
struct Builder {
  const Spec* (*type)();                                     // Null for an opaque type.
  Node (*describe)(const void* state, const Node& tree);     // The built value, as a tree of its type.
  std::string (*show)(const void* state, const Node& tree);  // The built value, if it has a printed form.
  void (*check)(const void* state, const Node& tree);        // Builds the value and drops it.
  void (*destroy)(const void* state);
};

// The spec takes over `state`.
void set_builder(Spec& spec, const Builder& builder, const void* state);

template <class T, class Build>
struct BuilderOf {
  static T build(const void* state, const Node& tree) {
    const Node* own = &tree;
    Node inner;
    if (tree.form >= Form::literal) [[unlikely]] {
      if constexpr (describable<T>) {
        if (is_own_literal(tree) || tree.form == Form::held) return Type<T>::read(*tree.items);
      }
      own = &(inner = unwrapped(tree));
    }
    return (*static_cast<const Build*>(state))(*own);
  }
  static const Spec* type() {
    if constexpr (describable<T>) return &type_spec<T>();
    return nullptr;
  }
  static Node describe([[maybe_unused]] const void* state, const Node& tree) {
    if constexpr (describable<T>) return write_value(build(state, tree));
    return tree;
  }
  static std::string show([[maybe_unused]] const void* state, [[maybe_unused]] const Node& tree) {
    if constexpr (PrintsItself<T> || (!describable<T> && !Reflected<T> && !std::is_pointer_v<T>))
      return detail::show(build(state, tree));
    return std::string(unprintable);
  }
  static void check(const void* state, const Node& tree) { static_cast<void>(build(state, tree)); }
  static void destroy(const void* state) { delete static_cast<const Build*>(state); }

  static constexpr Builder builder{type, describe, show, check, destroy};
};

// The engine's way into a Gen.
struct Access {
  template <class T, class Build>
  static Gen<T> make(const SpecHandle& spec, Build build) {
    const void* state = new Build(std::move(build));
    set_builder(*spec, BuilderOf<T, Build>::builder, state);
    return Gen<T>(spec, BuilderOf<T, Build>::build, state);
  }
  template <class T>
  static const Spec& spec(const Gen<T>& generator) {
    return *generator.spec_;
  }
  template <class T>
  [[gnu::always_inline]] static T build(const Gen<T>& generator, const Node& tree) {
    return generator.build_(generator.state_, tree);
  }
};

template <class From, class To>
constexpr bool widens_variant = false;
template <class... Froms, class... Tos>
constexpr bool widens_variant<std::variant<Froms...>, std::variant<Tos...>> =
    (std::is_convertible_v<Froms, std::variant<Tos...>> && ...);

template <class From, class To>
concept ViewedBy =
    View<To> && !View<From> && std::is_same_v<typename From::value_type, typename To::value_type> &&
    requires(From & from) {
  from.size();
};

template <class From, class To>
constexpr bool converts() {
  if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
    return false;
  } else if constexpr (ViewedBy<From, To> || std::is_convertible_v<From, To> || widens_variant<From, To>) {
    return true;
  } else if constexpr (Container<From> && Container<To> && !Keyed<To>) {
    return converts<typename From::value_type, typename To::value_type>();
  } else {
    return false;
  }
}

template <class T>
constexpr bool is_optional = false;
template <class T>
constexpr bool is_optional<std::optional<T>> = true;

template <class From, class To>
constexpr bool views_optionally = false;
template <class From, class To>
constexpr bool views_optionally<From, std::optional<To>> = ViewedBy<From, To>;

// Whether a To that is made from a From holds that very value.
template <class To, class From>
constexpr bool wraps = std::is_same_v<To, From> || std::is_same_v<To, std::optional<From>>;
template <class... Alternatives, class From>
constexpr bool wraps<std::variant<Alternatives...>, From> =
    std::is_same_v<std::variant<Alternatives...>, From> || (std::is_same_v<Alternatives, From> || ...);

template <Integer To, Integer From>
constexpr bool fits(From value) {
  const auto narrowed = static_cast<To>(value);
  return static_cast<From>(narrowed) == value && (narrowed > To{}) == (value > From{});
}

// An implicit conversion that refuses to change the value of an integer.
template <class To, class From>
To convert(From from, Site site = {}) {
  if constexpr (Integer<To> && Integer<From>) {
    if (!fits<To>(from))
      throw_error(site, std::to_string(from).append(" does not fit the type that receives it"));
    return static_cast<To>(from);
  } else if constexpr (is_optional<To> && is_optional<From>) {
    return from ? To(convert<typename To::value_type>(std::move(*from), site)) : To();
  } else if constexpr (is_optional<To> && Integer<From>) {
    return convert<typename To::value_type>(from, site);
  } else if constexpr (std::is_arithmetic_v<To>) {
    return static_cast<To>(from);
  } else if constexpr (ViewedBy<From, To>) {
    return view_of<To>(std::move(from));
  } else if constexpr (views_optionally<From, To>) {
    return view_of<typename To::value_type>(std::move(from));
  } else if constexpr (std::is_convertible_v<From, To>) {
    if constexpr (may_borrow<To, From> && !wraps<To, From>) {
      return std::move(kept_alive<From>([&] { return std::move(from); }));
    } else {
      return from;
    }
  } else if constexpr (widens_variant<From, To>) {
    return std::visit([&](auto& alternative) { return convert<To>(std::move(alternative), site); }, from);
  } else {
    To container;
    for (auto& element : from)
      container.push_back(convert<typename To::value_type>(std::move(element), site));
    return container;
  }
}

template <class T>
constexpr bool is_gen = false;
template <class T>
constexpr bool is_gen<Gen<T>> = true;

}  // namespace detail

template <class T>
class Gen {
 public:
  using value_type = T;

  // A generator converts as its values do. Integers are checked against the range of their new type.
  template <class From>
  requires(!std::is_same_v<From, T>) Gen(const Gen<From>& from, detail::Site site = detail::Site::here())
      : Gen(converted(from, site)) {}

 private:
  friend detail::Access;
  using Build = T (*)(const void* state, const detail::Node& tree);

  Gen(const detail::SpecHandle& spec, Build build, const void* state)
      : spec_(spec), build_(build), state_(state) {}

  template <class From>
  static Gen converted(const Gen<From>& from, detail::Site site) {
    using detail::Access;
    static_assert(detail::converts<From, T>(),
                  "Coppice: this generator makes the wrong type. Return the wanted type from its gen::map "
                  "function, or wrap it in gen::map to convert its values");
    if constexpr (detail::Integer<T> && detail::Integer<From>) {
      require_range(Access::spec(from), std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
    }
    const detail::SpecHandle spec;
    define_map(*spec, detail::Style::conversion, Access::spec(from));
    return Access::make<T>(spec, [from, site](const detail::Node& tree) {
      return detail::convert<T>(Access::build(from, tree), site);
    });
  }

  detail::SpecHandle spec_;
  Build build_;
  const void* state_;
};

namespace detail {

template <class T, class From>
Gen<T> converted_to(const Gen<From>& from, [[maybe_unused]] Site site) {
  if constexpr (std::is_same_v<T, From>) {
    return from;
  } else {
    return Gen<T>(from, site);
  }
}

}  // namespace detail

}  // namespace coppice
