// Derived structs as describable types.
#pragma once

#include "coppice/detail/standard_types.hpp"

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
  } else if constexpr (std::is_enum_v<M> && Derived<M>) {
    if (member == M{} && !is_enumerator(type_spec<M>(), 0)) read_into(member, simplest_of(type_spec<M>()));
  }
}

// Whether a record can be made first and filled in afterwards. One with a const member cannot.
template <class T, auto... Members>
constexpr bool is_fillable =
    std::is_default_constructible_v<T>&& std::is_move_constructible_v<T> &&
    (std::is_move_assignable_v<
         std::remove_all_extents_t<std::remove_reference_t<decltype(std::declval<T&>().*Members)>>> &&
     ...);

struct AnyInitialiser {
  template <class T>
  operator T() const;
};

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
    const auto derivation = derivation_of<T>();
    set_names(spec, derivation.type, derivation.names);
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

  template <class M>
  static M read_argument(const Node& node) {
    return Type<M>::read(node.form != Form::absent ? node : simplest_of(type_spec<M>()));
  }
};

template <class T>
requires std::is_class_v<T> && Derived<T>
struct Type<T> : RecordType<T> {
};

}  // namespace coppice::detail
