// The linker was given libx.so, which is a link to the file that gets loaded, or a script that names it.
#include "runner/binary/libraries.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "runner/system/system.hpp"

namespace coppice::detail {
namespace {

// `libz` for `z`, `/usr/lib/libz.a` and `libz.so.1`.
std::string library_stem(const std::string& name) {
  const std::string file = name_of(name);
  if (file.ends_with(".a")) return file.substr(0, file.size() - 2);
  if (const std::size_t suffix = file.rfind(".so"); suffix != std::string::npos)
    return file.substr(0, suffix);
  return "lib" + file;
}

// Since glibc 2.34 these are empty, and kept for old link lines.
bool is_part_of_libc(const std::string& stem) {
  return stem == "libpthread" || stem == "libdl" || stem == "librt" || stem == "libutil";
}

Library locate_library(const std::string& name, const std::vector<std::string>& loaded) {
  if (name.ends_with(".a")) return {Library::Place::linked_in, name};
  const std::string stem = library_stem(name);
  for (const std::string& file : loaded) {
    const std::string link = name.starts_with('/') ? name : concat(parent_of(file), '/', stem, ".so");
    if (absolute_path(link) == file) return {Library::Place::shared, file};
  }
  for (const std::string& file : loaded) {
    if (library_stem(file) == stem) return {Library::Place::shared, file};
  }
  const bool is_shared = name_of(name).find(".so") != std::string::npos;
  return {is_shared ? Library::Place::absent : Library::Place::linked_in, name};
}

}  // namespace

std::vector<Library> locate_libraries(const std::vector<std::string>& names,
                                      const std::vector<std::string>& loaded) {
  std::vector<Library> libraries;
  for (const std::string& name : names) {
    if (is_part_of_libc(library_stem(name))) continue;
    Library library = locate_library(name, loaded);
    if (std::ranges::count(libraries, library.file, &Library::file) == 0)
      libraries.push_back(std::move(library));
  }
  return libraries;
}

}  // namespace coppice::detail
