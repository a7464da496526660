// Derives make a struct or an enum describable: gen::any, printing and storage follow.
// They may stand in any namespace, but that of a template stands beside it or at global scope.
#pragma once

#include <type_traits>

#include "coppice/detail/macros.hpp"

// A base class in the global namespace lets argument-dependent lookup find global derives too.
struct CoppiceGlobalLookup {};

namespace coppice::detail {

template <auto... Members>
struct Derivation {
  const char* type;
  const char* names;
};

#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#endif
template <class T>
struct Tag : CoppiceGlobalLookup {
  friend auto announced_derivation(Tag);
};
#pragma GCC diagnostic pop

// Instantiating this defines the friend above, which brings in a derive from where lookup would not go.
template <class T, class Derive>
struct Announcement {
  friend auto announced_derivation(Tag<T>) { return Derive::get(); }
};

template <class T>
concept FoundByLookup = requires {
  coppice_derive(Tag<T>{});
};

template <class T>
concept Derived = FoundByLookup<T> || requires {
  announced_derivation(Tag<T>{});
};

template <Derived T>
auto derivation_of() {
  if constexpr (FoundByLookup<T>) {
    return coppice_derive(Tag<T>{});
  } else {
    return announced_derivation(Tag<T>{});
  }
}

}  // namespace coppice::detail

// COPPICE_DERIVE(Type, member...). For private members, write `friend COPPICE_DERIVE(...)` in the class.
#define COPPICE_DERIVE(type, ...) \
  COPPICE_DETAIL_DERIVE(#type, #__VA_ARGS__, false, COPPICE_DETAIL_MEMBER, (type), __VA_ARGS__)

// COPPICE_DERIVE_ENUM(Type, enumerator...), simplest first.
#define COPPICE_DERIVE_ENUM(type, ...) \
  COPPICE_DETAIL_DERIVE(#type, #__VA_ARGS__, true, COPPICE_DETAIL_ENUMERATOR, (type), __VA_ARGS__)

// COPPICE_DERIVE_TEMPLATE((class K, class V), (Entry<K, V>), member...)
#define COPPICE_DERIVE_TEMPLATE(parameters, type, ...) \
  template <COPPICE_DETAIL_UNPACK parameters>          \
  COPPICE_DETAIL_DERIVE(#type, #__VA_ARGS__, false, COPPICE_DETAIL_MEMBER, type, __VA_ARGS__)

#define COPPICE_DETAIL_MEMBER(name) &CoppiceType::name
#define COPPICE_DETAIL_ENUMERATOR(name) CoppiceType::name
#define COPPICE_DETAIL_DERIVE(type_name, names, is_enum, entry, type, ...)                                 \
  __attribute__((unused)) inline auto coppice_derive(::coppice::detail::Tag<COPPICE_DETAIL_UNPACK type>) { \
    using CoppiceType = COPPICE_DETAIL_UNPACK type;                                                        \
    static_assert(::std::is_enum_v<CoppiceType> == is_enum,                                                \
                  "Coppice: use COPPICE_DERIVE_ENUM for an enum, and COPPICE_DERIVE for a struct");        \
    using CoppiceDerivation = ::coppice::detail::Derivation<COPPICE_DETAIL_LIST(entry, __VA_ARGS__)>;      \
    struct CoppiceDerive {                                                                                 \
      static CoppiceDerivation get() { return {type_name, names}; }                                        \
    };                                                                                                     \
    static_cast<void>(sizeof(::coppice::detail::Announcement<CoppiceType, CoppiceDerive>));                \
    return CoppiceDerive::get();                                                                           \
  }
