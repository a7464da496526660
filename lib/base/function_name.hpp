// Turns a linker symbol into the name that a person would use for the function.
#pragma once

#include <string>
#include <string_view>

namespace coppice::detail {

// Demangled and qualified, without return type, parameters or the suffix of a compiler-made clone:
// `_ZN3net5parseIiEEvT_.cold` is `net::parse<int>`. So a function has one name in every build.
std::string function_name(std::string_view symbol);

// `net` for `_ZNK3net6Parser4sizeEv`, and for the lambdas and thunks of that function. It demangles nothing.
std::string_view outermost_name(std::string_view symbol);

}  // namespace coppice::detail
