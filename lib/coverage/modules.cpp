// Lists loaded modules from the dynamic linker's program headers.
#include "coverage/modules.hpp"
#include "coverage/point_table.hpp"

#include <link.h>
#include <sys/auxv.h>
#include <sys/stat.h>

#include <climits>
#include <cstdlib>

namespace coppice::detail {
namespace {

int append_module(dl_phdr_info* info, std::size_t /*size*/, void* list) {
  auto& modules = *static_cast<std::vector<LoadedModule>*>(list);
  LoadedModule module;
  module.load_bias = info->dlpi_addr;
  for (const auto& header : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
    const std::uint64_t begin = module.load_bias + header.p_vaddr;
    const AddressRange range{begin, begin + header.p_memsz};
    if (header.p_type == PT_LOAD && range.holds(getauxval(AT_SYSINFO_EHDR))) return 0;
    if (header.p_type == PT_LOAD && (header.p_flags & PF_X) != 0) module.code.push_back(range);
    if (header.p_type == PT_GNU_RELRO) module.relro = range;
    if (header.p_type == PT_DYNAMIC) module.dynamic_section = begin;
  }
  // A relative name was resolved when the module was first seen, and the working directory may have changed.
  const std::uint32_t known =
      module.code.empty() ? max_code_modules : code_module_holding(module.code[0].begin);
  module.path = known != max_code_modules
                    ? code_module(known).path
                    : resolved_module_path(modules.empty() ? "/proc/self/exe" : info->dlpi_name);
  modules.push_back(std::move(module));
  return 0;
}

}  // namespace

std::string resolved_module_path(const std::string& name) {
  char resolved[PATH_MAX];
  return realpath(name.c_str(), resolved) != nullptr ? resolved : name;
}

std::vector<LoadedModule> loaded_modules() {
  refresh_points();
  std::vector<LoadedModule> modules;
  dl_iterate_phdr(append_module, &modules);
  return modules;
}

const LoadedModule* module_named(std::span<const LoadedModule> modules, const std::string& path) {
  struct stat wanted {};
  if (stat(path.c_str(), &wanted) != 0) return nullptr;
  for (const LoadedModule& module : modules) {
    struct stat file {};
    if (stat(module.path.c_str(), &file) != 0) continue;
    if (file.st_dev == wanted.st_dev && file.st_ino == wanted.st_ino) return &module;
  }
  return nullptr;
}

const LoadedModule* module_holding(std::span<const LoadedModule> modules, std::uint64_t address) {
  for (const LoadedModule& module : modules) {
    for (const AddressRange& range : module.code) {
      if (range.holds(address)) return &module;
    }
  }
  return nullptr;
}

}  // namespace coppice::detail
