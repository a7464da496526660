// Finds out where the libraries that add_property_test names have ended up.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace coppice::detail {

struct Library {
  enum class Place : std::uint8_t {
    shared,
    linked_in,  // It is static, so its code is in the test binary.
    absent,     // It is shared, and the linker found no use for it.
  };

  Place place;
  std::string file;  // The loaded one, if it is shared. Otherwise as it was named.
};

// Each name is a path, or what would follow -l. `loaded` has the test binary's shared libraries, with links
// resolved. The result leaves out repeats, and names such as `pthread` that stand for no code of their own.
std::vector<Library> locate_libraries(const std::vector<std::string>& names,
                                      const std::vector<std::string>& loaded);

}  // namespace coppice::detail
