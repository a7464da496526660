// Generators that pass another one's values through a function.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <tuple>

#include "coppice/generators/structures.hpp"

namespace coppice::detail {

// Gives a filter's tree a new value to try, or discards the input. False for a stored value, which stands.
bool retry_filter(const Spec& filter, const Node& tree, unsigned rejections);

// The second half of a bind's tree, made to fit the generator that the first half chose.
class BoundTree {
 public:
  BoundTree(const Node& tree, const Spec& second);
  BoundTree(const BoundTree&) = delete;
  ~BoundTree();

  const Node& second;
};

template <class F, class T>
constexpr bool takes_parts = false;
template <class F, class... Ts>
constexpr bool takes_parts<F, std::tuple<Ts...>> = sizeof...(Ts) != 1 && std::is_invocable_v<const F&, Ts...>;
template <class F, class A, class B>
constexpr bool takes_parts<F, std::pair<A, B>> = std::is_invocable_v<const F&, A, B>;

template <class F, class T>
constexpr bool callable_with() {
  if constexpr (takes_parts<F, T>) {
    return true;
  } else if constexpr (std::is_invocable_v<const F&, T>) {
    return true;
  } else {
    return std::is_invocable_v<const F&, T&>;
  }
}

// Calls f with a value, or with the parts of a tuple. It may move from them.
template <class F, class T>
auto call_with(const F& f, T&& value) {
  if constexpr (takes_parts<F, T>) {
    return std::apply(f, std::forward<T>(value));
  } else if constexpr (std::is_invocable_v<const F&, T>) {
    return std::apply(f, std::forward_as_tuple(std::forward<T>(value)));
  } else {
    return std::apply(f, std::tie(value));
  }
}

// The value of a tree, for a function to make a `Result` from. If that could be a view of it, it outlives the
// call.
template <class Result, class T>
decltype(auto) build_for(const Gen<T>& generator, const Node& tree) {
  if constexpr (may_borrow<Result, T>) {
    return std::move(kept_alive<T>([&] { return Access::build(generator, tree); }));
  } else {
    return Access::build(generator, tree);
  }
}

// An argument of gen::construct. One that initialises a view gets storage of exactly its length.
template <class Target, class T>
decltype(auto) argument_for(T& value) {
  if constexpr (ViewedBy<T, Target>) {
    return view_of<Target>(std::move(value));
  } else {
    return std::move(value);
  }
}

template <class T, class Members, class... Ts>
T brace_initialised(Members, Ts&... parts) {
  return T{std::move(parts)...};
}

template <class T, class... Members, class... Ts>
requires(sizeof...(Members) == sizeof...(Ts) && (View<std::remove_cv_t<Members>> || ...)) T
    brace_initialised(TypeList<Members...>, Ts&... parts) {
  return T{argument_for<std::remove_cv_t<Members>>(parts)...};
}

template <class F, class T>
bool accepts(const F& accept, T& value) {
  if constexpr (takes_parts<F, T>) {
    return static_cast<bool>(std::apply(accept, std::as_const(value)));
  } else if constexpr (std::is_invocable_v<const F&, T&>) {
    return static_cast<bool>(std::apply(accept, std::tie(value)));
  } else {
    static_assert(
        std::is_invocable_v<const F&, T&>,
        "Coppice: the function given to gen::filter cannot take this generator's values. Change its "
        "parameter to a const reference to their type");
    return false;
  }
}

// A generator that is used before it is defined.
template <class T>
class Knot {
 public:
  // It does not own the body that contains it, which would be a cycle.
  Gen<T> reference(Site site) {
    define_reference(*reference_, site);
    return Access::make<T>(reference_, [this](const Node& tree) { return Access::build(*body_, tree); });
  }

  // `owner` keeps this knot alive, and any others that the body refers to.
  Gen<T> tie(const Gen<T>& body, std::shared_ptr<void> owner) {
    tie_reference(*reference_, Access::spec(body_.emplace(body)));
    const SpecHandle spec;
    define_named(*spec, {}, Access::spec(body));
    return Access::make<T>(
        spec, [this, owner = std::move(owner)](const Node& tree) { return Access::build(*body_, tree); });
  }

 private:
  SpecHandle reference_;
  std::optional<Gen<T>> body_;
};

template <class T, class F>
struct Binder {
  using Second = decltype(call_with(std::declval<F>(), std::declval<T>()));

  Gen<T> first;
  F choose;

  auto operator()(const Node& tree) const {
    const Second second = call_with(choose, build_for<typename Second::value_type>(first, tree.items[0]));
    const BoundTree bound(tree, Access::spec(second));
    return Access::build(second, bound.second);
  }
  static SpecHandle second_spec(const void* state, const Node& first_tree) {
    const auto& self = *static_cast<const Binder*>(state);
    return SpecHandle(
        Access::spec(call_with(self.choose, build_for<typename Second::value_type>(self.first, first_tree))));
  }
};

template <class T>
struct Seeded {
  Gen<T> inner;
  std::vector<Held<T>> seeds;

  T operator()(const Node& tree) const { return Access::build(inner, tree); }
  static Node seed(const void* state, std::size_t index) {
    return write_value<Held<T>>(static_cast<const Seeded*>(state)->seeds[index]);
  }
};

struct Bind {
  template <class T, class F>
  auto operator()(const Gen<T>& first, F choose) const {
    static_assert(callable_with<F, T>(),
                  "Coppice: the function given to gen::bind cannot take this generator's values. Change its "
                  "parameter to their type");
    using Second = typename Binder<T, F>::Second;
    static_assert(
        is_gen<Second>,
        "Coppice: the function given to gen::bind must return a generator. Use gen::map to return a value");
    const SpecHandle spec;
    define_bind(*spec, Access::spec(first), Binder<T, F>::second_spec);
    return Access::make<typename Second::value_type>(spec, Binder<T, F>{first, std::move(choose)});
  }
};

}  // namespace coppice::detail

namespace coppice::gen {

// f(value). If the value is a tuple, f may take its parts instead.
template <class T, class F>
auto map(const Gen<T>& inner, F f) {
  using namespace detail;
  static_assert(callable_with<F, T>(),
                "Coppice: the function given to gen::map cannot take this generator's values. Change its "
                "parameter to their type");
  if constexpr (callable_with<F, T>()) {
    using Result = decltype(call_with(f, std::declval<T>()));
    static_assert(!std::is_void_v<Result>, "Coppice: the function given to gen::map must return a value");
    static_assert(!is_gen<Result>,
                  "Coppice: the function given to gen::map returns a generator. Use gen::bind instead");
    const SpecHandle spec;
    define_map(*spec, Style::plain, Access::spec(inner));
    return Access::make<Held<Result>>(spec, [inner, f = std::move(f)](const Node& tree) {
      return Held<Result>(call_with(f, build_for<Held<Result>>(inner, tree)));
    });
  } else {
    return inner;
  }
}

// Only the values that `accept` returns true for.
template <class T, class Predicate>
Gen<T> filter(const Gen<T>& inner, Predicate accept, detail::Site site = detail::Site::here()) {
  using namespace detail;
  const SpecHandle spec;
  define_filter(*spec, Access::spec(inner), site);
  return Access::make<T>(spec, [inner, accept = std::move(accept), self = &*spec](const Node& tree) {
    for (unsigned rejections = 1;; ++rejections) {
      T value = Access::build(inner, *tree.items);
      if (accepts(accept, value) || !retry_filter(*self, tree, rejections)) return value;
    }
  });
}

// bind(g, f): a value of the generator f(value of g). An object, so that lookup never prefers std::bind.
inline constexpr detail::Bind bind;

// define(self) returns a generator that may use `self`. It needs an alternative, or an empty list, without.
template <class T, class Define>
Gen<T> recursive(Define define, detail::Site site = detail::Site::here()) {
  const auto knot = std::make_shared<detail::Knot<T>>();
  Gen<T> self = knot->reference(site);
  return knot->tie(detail::converted_to<T>(define(self), site), knot);
}

// Generators that use each other. define(a, b, ...) returns a std::tuple with the definition of each.
template <class... Ts, class Define>
std::tuple<Gen<Ts>...> mutual(Define define, detail::Site site = detail::Site::here()) {
  const auto knots = std::make_shared<std::tuple<detail::Knot<Ts>...>>();
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    const auto bodies = define(std::get<I>(*knots).reference(site)...);
    return std::tuple(std::get<I>(*knots).tie(detail::converted_to<Ts>(std::get<I>(bodies), site), knots)...);
  }
  (std::index_sequence_for<Ts...>{});
}

// A stable key for this part of an opaque value's stored tree.
template <class T>
Gen<T> named(std::string_view name, const Gen<T>& inner) {
  using namespace detail;
  const SpecHandle spec;
  define_named(*spec, name, Access::spec(inner));
  return Access::make<T>(spec, [inner](const Node& tree) { return Access::build(inner, tree); });
}

// T(arguments...), or T{arguments...} for an aggregate.
template <class T, class... Ts>
Gen<T> construct(const Gen<Ts>&... arguments) {
  constexpr auto make = [](Ts&... parts) {
    if constexpr (detail::Decomposable<T>) {
      return detail::brace_initialised<T>(detail::MemberTypes<T>(), parts...);
    } else if constexpr (std::is_aggregate_v<T>) {
      return T{std::move(parts)...};
    } else {
      return std::make_from_tuple<T>(std::forward_as_tuple(detail::argument_for<T>(parts)...));
    }
  };
  using namespace detail;
  const Gen<std::tuple<Ts...>> inner = gen::tuple(arguments...);
  const SpecHandle spec;
  define_map(*spec, Style::plain, Access::spec(inner));
  return Access::make<T>(spec, [inner, make](const Node& tree) {
    auto&& values = build_for<T>(inner, tree);
    return std::apply(make, values);
  });
}

// The values of `inner`. The search runs the seeds first, and mutates them.
template <class T, class Range = std::initializer_list<T>>
Gen<T> seeded(const Gen<T>& inner, const Range& seeds, detail::Site site = detail::Site::here()) {
  using namespace detail;
  static_assert(describable<T>,
                "Coppice: gen::seeded cannot take this type's values apart. Seed the generator that they are "
                "built from, or add COPPICE_DERIVE for the type");
  Seeded<T> state{inner, {}};
  for (const auto& seed : seeds) state.seeds.emplace_back(seed);
  const SpecHandle spec;
  define_seeded(*spec, Access::spec(inner), state.seeds.size(), Seeded<T>::seed, site);
  return Access::make<T>(spec, std::move(state));
}

}  // namespace coppice::gen
