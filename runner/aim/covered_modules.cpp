// A twin lies in the build tree, so it is found as the dynamic linker finds it: along the run path.
#include "runner/aim/covered_modules.hpp"

#include <gelf.h>

#include <algorithm>

#include "base/text.hpp"
#include "runner/binary/elf_file.hpp"
#include "runner/system/system.hpp"

namespace coppice::detail {
namespace {

std::vector<std::string> dynamic_strings(const ElfFile& file, std::int64_t tag) {
  const ElfSection* section = file.section(".dynamic");
  GElf_Shdr header{};
  if (section == nullptr || gelf_getshdr(section->handle, &header) == nullptr) return {};
  Elf_Data* entries = elf_getdata(section->handle, nullptr);
  std::vector<std::string> texts;
  GElf_Dyn entry{};
  for (int index = 0; gelf_getdyn(entries, index, &entry) != nullptr; ++index) {
    const char* text =
        entry.d_tag == tag ? elf_strptr(file.handle(), header.sh_link, entry.d_un.d_val) : nullptr;
    if (text != nullptr) texts.emplace_back(text);
  }
  return texts;
}

std::vector<std::string> library_folders(const ElfFile& file) {
  std::string list = concat(join(dynamic_strings(file, DT_RPATH), ":"), ':',
                            environment_variable("LD_LIBRARY_PATH").value_or(""), ':',
                            join(dynamic_strings(file, DT_RUNPATH), ":"));
  std::ranges::replace(list, ':', '\n');
  std::vector<std::string> folders;
  for (const std::string_view line : lines_of(list)) {
    std::string folder(line);
    for (const std::string_view origin : {"$ORIGIN", "${ORIGIN}"}) {
      if (folder.starts_with(origin)) folder.replace(0, origin.size(), parent_of(file.path()));
    }
    if (!folder.empty()) folders.push_back(std::move(folder));
  }
  return folders;
}

// Without those of the system, which lie on no run path.
std::vector<std::string> linked_libraries(const ElfFile& file) {
  const std::vector<std::string> folders = library_folders(file);
  std::vector<std::string> paths;
  for (const std::string& name : dynamic_strings(file, DT_NEEDED)) {
    const auto holds_it = [&](const std::string& folder) { return path_exists(concat(folder, '/', name)); };
    const auto folder = std::ranges::find_if(folders, holds_it);
    if (folder != folders.end()) paths.push_back(absolute_path(concat(*folder, '/', name)));
  }
  return paths;
}

bool imports_coverage_callback(const ElfFile& file) {
  return std::ranges::any_of(file.relocations(), [](const Relocation& relocation) {
    return relocation.symbol.starts_with("__sanitizer_cov_trace_pc");
  });
}

}  // namespace

std::vector<CoveredModule> covered_modules(const TestBinary& binary, const SessionOptions& options,
                                           std::span<const OpenedLibrary> opened) {
  std::vector<CoveredModule> modules;
  std::vector<std::string> paths{absolute_path(binary.path)};
  for (std::size_t next = 0; options.compiler_coverage && next < paths.size(); ++next) {
    const ElfFile file(paths[next]);
    if (next == 0 || imports_coverage_callback(file)) modules.push_back({file.path(), PointKind::compiler});
    for (std::string& library : linked_libraries(file)) {
      if (std::ranges::find(paths, library) == paths.end()) paths.push_back(std::move(library));
    }
  }
  if (options.binary_coverage.kind == "breakpoints") {
    for (const WatchedModule& module : options.binary_coverage.modules)
      modules.push_back({module.path, PointKind::breakpoint});
  }
  for (const OpenedLibrary& library : opened) {
    if (!path_exists(library.path)) continue;
    if (library.has_breakpoints) {
      modules.push_back({library.path, PointKind::breakpoint});
    } else if (options.compiler_coverage && imports_coverage_callback(ElfFile(library.path))) {
      modules.push_back({library.path, PointKind::compiler});
    }
  }
  return modules;
}

}  // namespace coppice::detail
