// Fails to compile for an enum with an enumerator beyond those that reflection tries.
//
// Only -Wswitch knows every enumerator. It is silent in a system header, as an installed one is, so a line
// marker takes the switch out of this one, and its file name puts the remedy in front of the error.
#pragma once
#pragma GCC system_header

#include "coppice/detail/type.hpp"

namespace coppice::detail {

// clang-format off
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wswitch"
#pragma GCC diagnostic ignored "-Wswitch-default"
template <class T>
auto refuse_far_enumerators(T value) {
# 1 "Coppice: gen::any finds only the enumerators from -128 to 1023. Add COPPICE_DERIVE_ENUM(Type, enumerators...) beside this enum"
  switch (value) {
#pragma GCC system_header
    case enum_value<T>(EnumWindow<T>::low) ... enum_value<T>(EnumWindow<T>::high): break;
  }
}
#pragma GCC diagnostic pop
// clang-format on

}  // namespace coppice::detail
