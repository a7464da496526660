// Derived structs, and aggregates with no derive, as describable types.
#pragma once

#include "coppice/detail/lookalikes.hpp"
#include "coppice/detail/members.hpp"
#include "coppice/detail/views.hpp"

namespace coppice::detail {

template <class Class, class Member>
std::type_identity<std::remove_cv_t<Member>> member_type(Member Class::*);

template <auto Member>
using MemberType = typename decltype(member_type(Member))::type;

// The simplest tree of a type, for a member that has no default to fall back on.
Node simplest_of(const Spec& type);
bool is_enumerator(const Spec& type, std::uint64_t value);

template <class M>
void read_member(M& member, const Node& node) {
  if (node.form != Form::absent) {
    read_into(member, node);
  } else if constexpr (std::is_enum_v<M>) {
    if (member == M{} && !is_enumerator(type_spec<M>(), 0)) read_into(member, simplest_of(type_spec<M>()));
  }
}

template <class M>
M read_argument(const Node& node) {
  return Type<M>::read(node.form != Form::absent ? node : simplest_of(type_spec<M>()));
}

// Whether a record can be made first and filled in afterwards. One with a const member cannot.
template <class T, class... Members>
constexpr bool can_fill = std::is_default_constructible_v<T>&& std::is_move_constructible_v<T> &&
                          (std::is_move_assignable_v<std::remove_all_extents_t<Members>> && ...);

template <class T, auto... Members>
constexpr bool is_fillable = can_fill<T, std::remove_reference_t<decltype(std::declval<T&>().*Members)>...>;

template <Decomposable T>
void add_reflected_names(Spec& spec) {
  add_member_names<T>(spec, std::make_index_sequence<member_count<T>>());
}

// Names a derived record's parts, and notes the members that its derive leaves out.
template <class T, auto... Members>
void name_derived(Spec& spec, Derivation<Members...> derivation) {
  set_names(spec, derivation.type, derivation.names);
  if constexpr (member_count<T> != uncounted && member_count < T >> sizeof...(Members)) {
    if constexpr (Decomposable<T>) {
      compare_with_reflection(spec, add_reflected_names<T>);
    } else {
      note_unlisted_members(spec, member_count<T> - sizeof...(Members));
    }
  }
}

// Makes any other record from its members, in the order of its derive.
template <class T, auto... Members>
struct Initialiser {
  static_assert(
      std::is_aggregate_v<T> ? !requires { T{std::declval<MemberType<Members>>()..., AnyInitialiser{}}; }
                             : std::is_constructible_v<T, MemberType<Members>...>,
      "Coppice: this type cannot be filled in member by member. Give COPPICE_DERIVE all its members "
      "in order, or those that a constructor takes");

  Initialiser(MemberType<Members>... members) : record{std::move(members)...} {
    if constexpr (std::is_aggregate_v<T>) {
      [[maybe_unused]] const void* last = &record;
      if (!((std::exchange(last, std::addressof(record.*Members)) <= std::addressof(record.*Members)) && ...))
        throw_error({}, std::string("COPPICE_DERIVE must list the members of ")
                            .append(derivation_of<T>().type)
                            .append(" in the order of their declaration"));
    }
  }

  T record;
};

template <class T, class = decltype(derivation_of<T>())>
struct RecordType;

template <class T, auto... Members>
struct RecordType<T, Derivation<Members...>> {
  using Parts = TypeList<MemberType<Members>...>;

  static void define(Spec& spec) {
    define_record(spec, Style::plain);
    (add_part(spec, type_spec<MemberType<Members>>()), ...);
    name_derived<T>(spec, derivation_of<T>());
  }

  static T read(const Node& node) {
    [[maybe_unused]] const Node* item = node.items;
    if constexpr (is_fillable<T, Members...>) {
      T record = T();
      (read_member(record.*Members, *item++), ...);
      return record;
    } else {
      return Initialiser<T, Members...>{read_argument<MemberType<Members>>(next_item(item))...}.record;
    }
  }

  static Node write([[maybe_unused]] const T& value) { return write_all(value.*Members...); }
};

template <class T>
requires std::is_class_v<T> && Derived<T>
struct Type<T> : RecordType<T> {
};

template <class T, class Members = MemberTypes<T>>
struct AggregateType {};

template <class T, class... Members>
requires can_fill<T, Members...> ||
    (!std::is_array_v<Members> && ...) struct AggregateType<T, TypeList<Members...>> {
  using Parts = TypeList<Members...>;

  static void define(Spec& spec) {
    define_record(spec, Style::plain);
    (add_part(spec, type_spec<std::remove_cv_t<Members>>()), ...);
    add_reflected_names<T>(spec);
    set_spelled_name(spec, spelling_of_type<T>());
  }

  static T read(const Node& node) {
    [[maybe_unused]] const Node* item = node.items;
    if constexpr (can_fill<T, Members...>) {
      T record = T();
      visit_members(record, [&](Members&... members) { (read_member(members, *item++), ...); });
      return record;
    } else {
      return T{read_argument<std::remove_cv_t<Members>>(next_item(item))...};
    }
  }

  static Node write(const T& value) {
    return visit_members(value, [](const Members&... members) { return write_all(members...); });
  }
};

template <class T>
concept Reflected = !Derived<T> && !Duration<T> && !Container<T> && !Bitset<T> && Decomposable<T>;

template <Reflected T>
struct Type<T> : AggregateType<T> {};

}  // namespace coppice::detail
