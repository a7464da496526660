#include "coverage/code_modules.hpp"

#include <link.h>

#include <cerrno>
#include <climits>
#include <cstdlib>

#include "coverage/hits.hpp"

namespace coppice::detail {
namespace {

static_assert(max_module_path >= PATH_MAX);

CodeModule* known_modules = nullptr;
std::uint32_t known_module_count = 0;
unsigned long long seen_loader_changes = 0;

struct ModuleSurvey {
  bool is_present[max_code_modules];
  bool is_first;
};

AddressRange code_span_of(const dl_phdr_info& info) {
  AddressRange code;
  for (int i = 0; i < info.dlpi_phnum; ++i) {
    const auto& segment = info.dlpi_phdr[i];
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_X) == 0) continue;
    if (code.end == 0) code.begin = info.dlpi_addr + segment.p_vaddr;
    code.end = info.dlpi_addr + segment.p_vaddr + segment.p_memsz;
  }
  return code;
}

bool path_starts_with(const volatile char* path, const char* start) {
  while (*start != '\0' && *path++ == *start) ++start;
  return *start == '\0';
}

int note_present_module(dl_phdr_info* info, std::size_t /*size*/, void* survey) {
  const AddressRange code = code_span_of(*info);
  const std::uint32_t number = code_module_holding(code.begin);
  if (number == max_code_modules) return 0;
  const CodeModule& module = known_modules[number];
  static_cast<ModuleSurvey*>(survey)->is_present[number] = module.code.begin == code.begin &&
                                                           module.code.end == code.end &&
                                                           module.name_hash == hash_of_path(info->dlpi_name);
  return 0;
}

int add_new_module(dl_phdr_info* info, std::size_t /*size*/, void* survey) {
  const AddressRange code = code_span_of(*info);
  if (code.end == 0 || code_module_holding(code.begin) != max_code_modules) return 0;
  char resolved[PATH_MAX];
  const char* name = known_module_count == 0 ? "/proc/self/exe" : info->dlpi_name;
  const char* path = realpath(name, resolved) != nullptr ? resolved : name;

  const auto is_this_closed = [&](const CodeModule& known) {
    return !known.is_loaded() && known.code_size == code.end - code.begin && is_same_path(known.path, path);
  };
  std::uint32_t number = 0;
  while (number < known_module_count && !is_this_closed(known_modules[number])) ++number;
  if (number == max_code_modules) return 1;
  CodeModule& module = known_modules[number];
  module.is_linked = static_cast<ModuleSurvey*>(survey)->is_first;
  module.load_bias = info->dlpi_addr;
  module.name_hash = hash_of_path(info->dlpi_name);
  module.code_size = code.end - code.begin;
  module.code.begin = code.begin;
  __atomic_store_n(&module.code.end, code.end, __ATOMIC_RELEASE);
  if (number < known_module_count) return 0;
  copy_path(module.path, path);
  module.is_system = number != 0 && (path_starts_with(path, "/lib") || path_starts_with(path, "/usr/lib"));
  __atomic_store_n(&known_module_count, number + 1, __ATOMIC_RELEASE);
  return 0;
}

// This is itself called by dl_iterate_phdr, whose lock keeps other threads out.
int survey_modules(dl_phdr_info* first, std::size_t /*size*/, void* changed) {
  if (first->dlpi_adds + first->dlpi_subs == seen_loader_changes) return 1;
  __atomic_store_n(&seen_loader_changes, first->dlpi_adds + first->dlpi_subs, __ATOMIC_RELAXED);
  if (known_modules == nullptr)
    known_modules = static_cast<CodeModule*>(map_sparse(max_code_modules * sizeof(CodeModule)));
  ModuleSurvey survey{{}, known_module_count == 0};
  dl_iterate_phdr(note_present_module, &survey);
  for (std::uint32_t number = 0; number < known_module_count; ++number) {
    if (!survey.is_present[number]) known_modules[number].code.end = 0;
  }
  dl_iterate_phdr(add_new_module, &survey);
  reinterpret_cast<void (*)()>(changed)();
  return 1;
}

}  // namespace

std::uint32_t code_module_count() { return __atomic_load_n(&known_module_count, __ATOMIC_ACQUIRE); }
const CodeModule& code_module(std::uint32_t number) { return known_modules[number]; }

std::uint32_t code_module_holding(std::uint64_t address) {
  for (std::uint32_t number = 0, count = code_module_count(); number < count; ++number) {
    const AddressRange& code = known_modules[number].code;
    if (address < __atomic_load_n(&code.end, __ATOMIC_ACQUIRE) && address >= code.begin) return number;
  }
  return max_code_modules;
}

void refresh_code_modules(void (*changed)()) {
  const int users_errno = errno;
  dl_iterate_phdr(survey_modules, reinterpret_cast<void*>(changed));
  errno = users_errno;
}

std::uint64_t loader_changes() { return __atomic_load_n(&seen_loader_changes, __ATOMIC_RELAXED); }

std::uint64_t hash_of_path(const char* path) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (; *path != '\0'; ++path) hash = (hash ^ static_cast<unsigned char>(*path)) * 0x100000001b3;
  return hash;
}

bool is_same_path(const volatile char* left, const volatile char* right) {
  for (std::size_t i = 0; i < max_module_path && left[i] == right[i]; ++i) {
    if (left[i] == '\0') return true;
  }
  return false;
}

void copy_path(volatile char* to, const volatile char* from) {
  for (std::size_t i = 0; i + 1 < max_module_path && from[i] != '\0'; ++i) to[i] = from[i];
}

}  // namespace coppice::detail
