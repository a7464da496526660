// Generators of tuples, records, pointers and alternatives.
#pragma once

#include <optional>
#include <tuple>
#include <variant>

#include "coppice/generators/values.hpp"

namespace coppice::detail {

template <class Class, class Member>
struct Field {
  Member Class::*member;
  Gen<std::remove_cv_t<Member>> generator;
};

template <class T>
struct Weighted {
  using value_type = T;
  std::uint32_t weight;
  Gen<T> generator;
};

template <class T>
Weighted<T> with_weight(const Gen<T>& generator) {
  return {1, generator};
}
template <class T>
const Weighted<T>& with_weight(const Weighted<T>& weighted) {
  return weighted;
}
template <class T>
auto with_weight(const T& value) {
  return with_weight(gen::just(value));
}

// What one_of makes when it is not told: the alternatives' common type, or else a variant of them.
template <class List, class... Ts>
struct DistinctVariant;
template <class... Seen>
struct DistinctVariant<TypeList<Seen...>> {
  using type = std::variant<Seen...>;
};
template <class... Seen, class T, class... Ts>
struct DistinctVariant<TypeList<Seen...>, T, Ts...>
    : DistinctVariant<
          std::conditional_t<(std::is_same_v<T, Seen> || ...), TypeList<Seen...>, TypeList<Seen..., T>>,
          Ts...> {};

template <class Chosen, class... Ts>
struct Alternative : std::conditional_t<std::is_void_v<Chosen>, DistinctVariant<TypeList<>, Ts...>,
                                        std::type_identity<Chosen>> {};
template <class... Ts>
requires requires { typename std::common_type<Ts...>::type; }
struct Alternative<void, Ts...> : std::common_type<Ts...> {};

template <class T, class... Ts>
auto choice(const Weighted<Ts>&... alternatives) {
  using Value = typename Alternative<T, Ts...>::type;
  const std::array<Gen<Value>, sizeof...(Ts)> generators{converted_to<Value>(alternatives.generator, {})...};
  const SpecHandle spec;
  define_choice(*spec, Style::plain);
  std::size_t next = 0;
  (add_part(*spec, Access::spec(generators[next++]), alternatives.weight), ...);
  return Access::make<Value>(
      spec, [generators](const Node& tree) { return Access::build(generators[tree.count], *tree.items); });
}

template <class Pointer, class T>
Gen<Pointer> pointer_to(const Gen<T>& value) {
  const SpecHandle spec;
  define_map(*spec, Style::conversion, Access::spec(value));
  return Access::make<Pointer>(
      spec, [value](const Node& tree) { return Pointer(new T(Access::build(value, tree))); });
}

template <class Class, class Member>
constexpr bool is_member(auto field_member, Member Class::*member) {
  if constexpr (std::is_same_v<decltype(field_member), Member Class::*>) return field_member == member;
  return false;
}

// The generator of one member of a derived record: the one that a field gives, or else `any`.
template <auto Member>
class MemberBuilder {
 public:
  using Value = MemberType<Member>;

  template <class... Fields>
  explicit MemberBuilder(Spec& record, std::size_t& matched, const Fields&... fields) {
    constexpr bool may_be_given = (std::is_same_v<decltype(fields.generator), Gen<Value>> || ...);
    static_assert(
        describable<Value> || may_be_given,
        "Coppice: a member that gen::record does not mention has no generator. Give it a gen::field, "
        "or add COPPICE_DERIVE for its type");
    if constexpr (describable<Value> && !may_be_given) require_generator<Value>();
    (take(fields, matched), ...);
    if (generator_) {
      add_part(record, Access::spec(*generator_));
    } else if constexpr (describable<Value>) {
      add_part(record, type_spec<Value>());
    } else {
      throw_error({}, "gen::record: a member that is not mentioned has no generator; give it a gen::field");
    }
  }

  void fill(Value& member, const Node& tree) const {
    if constexpr (!std::is_array_v<Value>) {
      if (generator_ && tree.form != Form::absent) return void(member = Access::build(*generator_, tree));
    }
    if constexpr (describable<Value>) read_member(member, tree);
  }

  auto build(const Node& tree) const {
    if constexpr (describable<Value>) {
      if (tree.form == Form::absent) return Type<Value>::read(simplest_of(type_spec<Value>()));
      if (!generator_) return Type<Value>::read(tree);
    } else if (tree.form == Form::absent) {
      throw_error({}, "a stored value lacks a member that has no default; add it to the example");
    }
    return Access::build(*generator_, tree);
  }

 private:
  template <class Class, class Other>
  void take(const Field<Class, Other>& field, std::size_t& matched) {
    if constexpr (std::is_same_v<std::remove_cv_t<Other>, Value>) {
      if (!is_member(field.member, Member) || generator_) return;
      generator_ = field.generator;
      ++matched;
    }
  }

  std::optional<Gen<std::conditional_t<std::is_array_v<Value>, bool, Value>>> generator_;
};

template <class T, auto... Members, class... Fields>
Gen<T> derived_record(Derivation<Members...> derivation, const Fields&... fields) {
  struct Builders : MemberBuilder<Members>... {};
  const SpecHandle spec;
  define_record(*spec, Style::plain);
  std::size_t matched = 0;
  const Builders builders{MemberBuilder<Members>(*spec, matched, fields...)...};
  name_derived<T>(*spec, derivation);
  if (matched != sizeof...(Fields)) {
    throw_error(
        {},
        std::string("gen::record<")
            .append(derivation.type)
            .append(">: a field is given twice, or is missing from COPPICE_DERIVE and would not be stored"));
  }
  return Access::make<T>(spec, [builders](const Node& tree) {
    [[maybe_unused]] const Node* item = tree.items;
    if constexpr (is_fillable<T, Members...>) {
      T record = T();
      (static_cast<const MemberBuilder<Members>&>(builders).fill(record.*Members, *item++), ...);
      return record;
    } else {
      return Initialiser<T, Members...>{
          static_cast<const MemberBuilder<Members>&>(builders).build(next_item(item))...}
          .record;
    }
  });
}

// Where `member` stands among those of an aggregate.
template <class T, class Member>
std::size_t place_of_member(const T& record, const Member& member) {
  return visit_members(record, [&](const auto&... members) {
    std::size_t place = 0;
    static_cast<void>(
        ((static_cast<const void*>(std::addressof(members)) == std::addressof(member) || !++place) || ...));
    return place;
  });
}

// A T that is brace-initialised from the values of `parts`, in order.
template <class T, class... Ts>
Gen<T> braced(const Gen<Ts>&... parts) {
  const SpecHandle spec;
  define_record(*spec, Style::tuple);
  (add_part(*spec, Access::spec(parts)), ...);
  return Access::make<T>(spec, [parts...](const Node& tree) {
    [[maybe_unused]] const Node* item = tree.items;
    return T{Access::build(parts, next_item(item))...};
  });
}

}  // namespace coppice::detail

namespace coppice::gen {

template <class T>
Gen<std::optional<T>> optional(const Gen<T>& value) {
  using namespace detail;
  const SpecHandle spec;
  define_optional(*spec, Access::spec(value));
  return Access::make<std::optional<T>>(spec, [value](const Node& tree) {
    return tree.count == 0 ? std::optional<T>()
                           : std::optional<T>(std::in_place, Access::build(value, *tree.items));
  });
}

template <class... Ts>
Gen<std::tuple<Ts...>> tuple(const Gen<Ts>&... parts) {
  return detail::braced<std::tuple<Ts...>>(parts...);
}

template <class A, class B>
Gen<std::pair<A, B>> pair(const Gen<A>& first, const Gen<B>& second) {
  return detail::braced<std::pair<A, B>>(first, second);
}

// An alternative of one_of that fresh generation picks `weight` times as often as a plain one.
template <class T>
detail::Weighted<T> weighted(std::uint32_t weight, const Gen<T>& generator) {
  return {weight, generator};
}

// A value of one of these generators, or one of these plain values. Earlier ones are simpler. The type is T;
// or else the one that they have in common; or else a std::variant of theirs.
template <class T = void, class... Alternatives>
requires(sizeof...(Alternatives) > 0) auto one_of(const Alternatives&... alternatives) {
  return detail::choice<T>(detail::with_weight(alternatives)...);
}

// These two are never null.
template <class T>
Gen<std::unique_ptr<T>> unique_ptr(const Gen<T>& value) {
  return detail::pointer_to<std::unique_ptr<T>>(value);
}

template <class T>
Gen<std::shared_ptr<T>> shared_ptr(const Gen<T>& value) {
  return detail::pointer_to<std::shared_ptr<T>>(value);
}

// A null pointer, or one of these.
template <class Pointer>
Gen<Pointer> nullable(const Gen<Pointer>& pointer) {
  const detail::SpecHandle spec;
  define_index(*spec, 1, {});
  return one_of(detail::Access::make<Pointer>(spec, [](const detail::Node&) { return Pointer(nullptr); }),
                weighted(3, pointer));
}

template <class Class, class Member, class T>
detail::Field<Class, Member> field(Member Class::*member, const Gen<T>& generator,
                                   detail::Site site = detail::Site::here()) {
  return {member, detail::converted_to<std::remove_cv_t<Member>>(generator, site)};
}

// A T with the given fields. The other members get `any` if T is derived, and keep their defaults if not.
template <class T, class... Fields>
Gen<T> record(const Fields&... fields) {
  using namespace detail;
  static_assert(Derived<T> || std::is_default_constructible_v<T>,
                "Coppice: gen::record needs a default constructor. Add COPPICE_DERIVE for this type, or use "
                "gen::construct");
  if constexpr (Derived<T>) {
    return derived_record<T>(derivation_of<T>(), fields...);
  } else {
    const SpecHandle spec;
    define_record(*spec, Style::plain);
    (add_part(*spec, Access::spec(fields.generator)), ...);
    if constexpr (Reflected<T> && describable<T>) {
      [[maybe_unused]] const T record = T();
      (add_member_place(*spec, place_of_member(record, record.*fields.member)), ...);
    }
    return Access::make<T>(spec, [fields...](const Node& tree) {
      T record = T();
      [[maybe_unused]] const Node* item = tree.items;
      ((record.*fields.member = Access::build(fields.generator, *item++)), ...);
      return record;
    });
  }
}

}  // namespace coppice::gen
