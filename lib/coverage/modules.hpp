// The executable and the shared libraries that are loaded in this process.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace coppice::detail {

struct AddressRange {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;  // One past the last address.

  constexpr bool holds(std::uint64_t address) const { return address - begin < end - begin; }
};

// The item whose `range` holds the address, or null. The items are in the order of their addresses.
template <class Item>
const Item* find_holding(const std::vector<Item>& items, std::uint64_t address) {
  const auto after = std::partition_point(items.begin(), items.end(),
                                          [&](const Item& item) { return item.range.begin <= address; });
  return after != items.begin() && after[-1].range.holds(address) ? &after[-1] : nullptr;
}

// A run-time address is an ELF virtual address plus the load bias. The addresses here are run-time ones.
struct LoadedModule {
  std::string path;  // Absolute, with symbolic links resolved.
  std::uint64_t load_bias = 0;
  std::vector<AddressRange> code;
  AddressRange relro;                 // Made read-only after relocation; may be empty.
  std::uint64_t dynamic_section = 0;  // Zero in a static executable.
};

// As LoadedModule::path. It is the name itself if there is no such file.
std::string resolved_module_path(const std::string& name);

// The executable comes first. The vDSO has no file and is left out.
std::vector<LoadedModule> loaded_modules();

// The module that was loaded from this file, under any of its names, or null.
const LoadedModule* module_named(std::span<const LoadedModule> modules, const std::string& path);

// The module whose code holds this run-time address, or null.
const LoadedModule* module_holding(std::span<const LoadedModule> modules, std::uint64_t address);

}  // namespace coppice::detail
