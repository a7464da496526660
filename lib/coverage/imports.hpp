// Redirects the calls that a prebuilt shared library makes to other libraries. The linker's --wrap cannot
// reach those calls, and this is how the operands of its memcmp and strcmp get to the search.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "coverage/modules.hpp"

namespace coppice::detail {

struct ImportRedirect {
  std::string_view name;
  const void* replacement;  // A function with the same signature.
};

// Rewrites the module's GOT entries for these names, for the life of the process. Returns how many it
// changed. A replacement must not call the original through the same module.
std::size_t redirect_imports(const LoadedModule& module, std::span<const ImportRedirect> redirects);

}  // namespace coppice::detail
