// The members of an aggregate, found with no derive. A structured binding of the wrong size is a hard error,
// so an aggregate is taken apart only when initialisers have proved its size.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "coppice/detail/type.hpp"

namespace coppice::detail {

constexpr std::size_t max_members = 64;
constexpr std::size_t uncounted = max_members + 1;

template <std::size_t N>
struct Arity {
  template <class T, class... Rest>
  static constexpr bool takes = requires {
    T{Rest{}...};
  };
  template <class T>
  static TypeList<> types(T& record);
  template <class T, class Visit>
  static constexpr auto visit(T&, Visit visit) {
    return visit();
  }
};

// `takes`: N empty braces, each of which stands for a whole member, and then Rest, initialise a T.
// clang-format off
#define COPPICE_DETAIL_ARITY(row, n)                                                                       \
  template <>                                                                                              \
  struct Arity<8 * row + n> {                                                                              \
    template <class T, class... Rest>                                                                      \
    static constexpr bool takes = requires { T{COPPICE_DETAIL_NAMES(COPPICE_DETAIL_BRACES, row, n), Rest{}...}; }; \
    template <class T>                                                                                     \
    static auto types(T& record) {                                                                         \
      [[maybe_unused]] auto& [COPPICE_DETAIL_NAMES(COPPICE_DETAIL_UNPACK, row, n)] = record;               \
      return TypeList<COPPICE_DETAIL_NAMES(decltype, row, n)>{};                                           \
    }                                                                                                      \
    template <class T, class Visit>                                                                        \
    static constexpr auto visit(T& record, Visit visit) {                                                  \
      auto& [COPPICE_DETAIL_NAMES(COPPICE_DETAIL_UNPACK, row, n)] = record;                                \
      return visit(COPPICE_DETAIL_NAMES(COPPICE_DETAIL_UNPACK, row, n));                                   \
    }                                                                                                      \
  };
#define COPPICE_DETAIL_BRACES(name) {}
#define COPPICE_DETAIL_NAMES(f, row, n) COPPICE_DETAIL_ROWS##row(f) COPPICE_DETAIL_ROW##n(f, m##row)
#define COPPICE_DETAIL_ROW1(f, m) f(m##1)
#define COPPICE_DETAIL_ROW2(f, m) COPPICE_DETAIL_ROW1(f, m), f(m##2)
#define COPPICE_DETAIL_ROW3(f, m) COPPICE_DETAIL_ROW2(f, m), f(m##3)
#define COPPICE_DETAIL_ROW4(f, m) COPPICE_DETAIL_ROW3(f, m), f(m##4)
#define COPPICE_DETAIL_ROW5(f, m) COPPICE_DETAIL_ROW4(f, m), f(m##5)
#define COPPICE_DETAIL_ROW6(f, m) COPPICE_DETAIL_ROW5(f, m), f(m##6)
#define COPPICE_DETAIL_ROW7(f, m) COPPICE_DETAIL_ROW6(f, m), f(m##7)
#define COPPICE_DETAIL_ROW8(f, m) COPPICE_DETAIL_ROW7(f, m), f(m##8)
#define COPPICE_DETAIL_ROWS0(f)
#define COPPICE_DETAIL_ROWS1(f) COPPICE_DETAIL_ROW8(f, m0),
#define COPPICE_DETAIL_ROWS2(f) COPPICE_DETAIL_ROWS1(f) COPPICE_DETAIL_ROW8(f, m1),
#define COPPICE_DETAIL_ROWS3(f) COPPICE_DETAIL_ROWS2(f) COPPICE_DETAIL_ROW8(f, m2),
#define COPPICE_DETAIL_ROWS4(f) COPPICE_DETAIL_ROWS3(f) COPPICE_DETAIL_ROW8(f, m3),
#define COPPICE_DETAIL_ROWS5(f) COPPICE_DETAIL_ROWS4(f) COPPICE_DETAIL_ROW8(f, m4),
#define COPPICE_DETAIL_ROWS6(f) COPPICE_DETAIL_ROWS5(f) COPPICE_DETAIL_ROW8(f, m5),
#define COPPICE_DETAIL_ROWS7(f) COPPICE_DETAIL_ROWS6(f) COPPICE_DETAIL_ROW8(f, m6),
#define COPPICE_DETAIL_ARITIES(row)                                                                        \
  COPPICE_DETAIL_ARITY(row, 1) COPPICE_DETAIL_ARITY(row, 2) COPPICE_DETAIL_ARITY(row, 3)                   \
  COPPICE_DETAIL_ARITY(row, 4) COPPICE_DETAIL_ARITY(row, 5) COPPICE_DETAIL_ARITY(row, 6)                   \
  COPPICE_DETAIL_ARITY(row, 7) COPPICE_DETAIL_ARITY(row, 8)
COPPICE_DETAIL_ARITIES(0) COPPICE_DETAIL_ARITIES(1) COPPICE_DETAIL_ARITIES(2) COPPICE_DETAIL_ARITIES(3)
COPPICE_DETAIL_ARITIES(4) COPPICE_DETAIL_ARITIES(5) COPPICE_DETAIL_ARITIES(6) COPPICE_DETAIL_ARITIES(7)

// Each of these initialises only some members, which tells what stands at its place.
struct AnyInitialiser {
  template <class T> operator T() const;
};
struct UnionInitialiser {
  template <class T> requires std::is_union_v<T> operator T() const;
};
struct NoDefaultInitialiser {
  template <class T> requires(!std::is_union_v<T> && !requires(void (&take)(T)) { take({}); }) operator T() const;
};
template <class Record>
struct BaseInitialiser {
  template <class T> requires(std::is_base_of_v<T, Record> && !std::is_same_v<T, Record>) operator T() const;
};
// clang-format on

template <std::size_t>
using AnyAt = AnyInitialiser;

// An aggregate's members, when empty braces initialise them all.
template <class T, std::size_t N = 0>
constexpr std::size_t count_by_braces() {
  if constexpr (N == max_members || !Arity<N>::template takes<T> ||
                Arity<N>::template takes<T, UnionInitialiser>) {
    return Arity<N>::template takes<T> && !Arity<N>::template takes<T, AnyInitialiser> ? N : uncounted;
  } else if constexpr (Arity<N + 1>::template takes<T>) {
    return count_by_braces<T, N + 1>();
  } else {
    return Arity<N>::template takes<T, AnyInitialiser> ? uncounted : N;
  }
}

// Whether the initialiser between these stands for one member, and not for the first element of an array.
template <class T, std::size_t... Before, std::size_t... After>
constexpr bool is_whole_member(std::index_sequence<Before...>, std::index_sequence<After...>) {
  constexpr bool is_union = requires { T{AnyAt<Before>{}..., UnionInitialiser{}, AnyAt<After>{}...}; };
  constexpr bool has_default = requires { T{AnyAt<Before>{}..., {}, AnyAt<After>{}...}; };
  constexpr bool has_none = requires { T{AnyAt<Before>{}..., NoDefaultInitialiser{}, AnyAt<After>{}...}; };
  return !is_union && (has_default || has_none);
}

// An aggregate's members, when some have no default. `Rest` are the initialisers after the first.
template <class T, std::size_t... Rest>
constexpr std::size_t count_by_values() {
  constexpr std::size_t count = sizeof...(Rest) + 1;
  if constexpr (count > max_members) {
    return uncounted;
  } else if constexpr (!Arity<0>::takes<T, AnyInitialiser, AnyAt<Rest>...> ||
                       Arity<0>::takes<T, AnyInitialiser, AnyInitialiser, AnyAt<Rest>...>) {
    return count_by_values<T, Rest..., count>();
  } else {
    const bool are_whole =
        is_whole_member<T>(std::index_sequence<>(), std::make_index_sequence<count - 1>()) &&
        (is_whole_member<T>(std::make_index_sequence<Rest>(), std::make_index_sequence<count - 1 - Rest>()) &&
         ...);
    return are_whole && !Arity<0>::takes<T, BaseInitialiser<T>, AnyAt<Rest>...> ? count : uncounted;
  }
}

template <class T>
constexpr std::size_t count_members() {
  if constexpr (!std::is_aggregate_v<T> || requires { std::tuple_size<T>::value; } ||
                Arity<0>::takes<T, BaseInitialiser<T>>) {
    return uncounted;
  } else if constexpr (count_by_braces<T>() != uncounted) {
    return count_by_braces<T>();
  } else {
    return count_by_values<T>();
  }
}

template <class T>
constexpr std::size_t member_count = count_members<T>();

template <class T>
using MemberTypes = decltype(Arity<member_count<T>>::types(std::declval<T&>()));

template <class T, class Visit>
constexpr auto visit_members(T& record, Visit visit) {
  return Arity<member_count<std::remove_const_t<T>>>::visit(record, visit);
}

// A compiler spells a pointer into this with the member's name. The record is never made.
template <class T>
union Specimen {
  constexpr Specimen() : none() {}
  ~Specimen() {}
  char none;
  T record;
};

template <class T>
inline Specimen<T> specimen;

// Binding a reference to a bit-field reads it, which in the specimen is no constant expression.
struct BindReferences {
  template <class... Members>
  constexpr bool operator()(const Members&...) const {
    return true;
  }
};

// Not a reference, a volatile one or one of a packed struct.
template <class T, class Member>
constexpr bool is_plain_member =
    !std::is_reference_v<Member> && !std::is_volatile_v<Member> &&
    alignof(std::conditional_t<std::is_reference_v<Member>, char, Member>) <= alignof(T);

template <class T, class Members>
constexpr bool are_plain = false;
template <class T, class... Members>
constexpr bool are_plain<T, TypeList<Members...>> = (is_plain_member<T, Members> && ...);

template <class T>
concept Decomposable = std::is_class_v<T> && requires {
  sizeof(T);
  requires member_count<T>
  != uncounted;
  requires are_plain<T, MemberTypes<T>>;
  typename std::bool_constant<visit_members(specimen<T>.record, BindReferences())>;
};

template <class Member>
struct MemberAddress {
  Member* address;
};

template <std::size_t I>
struct AddressOfMember {
  template <class First, class... Rest>
  constexpr auto operator()(First& first, Rest&... rest) const {
    if constexpr (I == 0) {
      return MemberAddress<First>{__builtin_addressof(first)};
    } else {
      return AddressOfMember<I - 1>()(rest...);
    }
  }
};

template <class T, std::size_t... I>
void add_member_names(Spec& spec, std::index_sequence<I...>) {
  static constexpr const char* spellings[] = {
      spelling_of_values<visit_members(specimen<T>.record, AddressOfMember<I>())>()..., nullptr};
  add_spelled_members(spec, spellings);
}

}  // namespace coppice::detail
