// Plants and lifts int3 instructions. Both are one-byte writes, so other threads can keep running.
#include "coverage/breakpoints.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <vector>

#include "base/error.hpp"
#include "coverage/breakpoint_signals.hpp"
#include "coverage/comparisons.hpp"
#include "coverage/detour.hpp"
#include "coverage/pages.hpp"

namespace coppice::detail {
namespace {

constexpr std::uint8_t int3 = 0xcc;

// How often a block is planted again after a hit outside the body. Set-up needs one. Code that the engine
// runs for every input would trap for ever without a limit. The number is a guess.
constexpr std::uint8_t max_stray_hits = 8;

bool is_overwritten(std::uint64_t address) { return is_diverted_code(address) || is_detoured_code(address); }

// The handler reads through plain pointers: the linker may take a std:: template's instance from the code
// under test, breakpoints included.
template <class Site>
[[gnu::always_inline]] inline Site* site_at(Site* sites, std::size_t count, std::uint64_t address) {
  std::size_t low = 0;
  for (std::size_t high = count; low < high;) {
    const std::size_t middle = (low + high) / 2;
    if (sites[middle].address < address) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < count && sites[low].address == address && sites[low].original != int3 ? sites + low : nullptr;
}

}  // namespace

struct TrapSite {
  std::uint64_t address = 0;  // In the ELF file.
  TrapSite* next_stray = nullptr;
  std::uint8_t original = int3;  // Stays so where nothing may be planted.
  std::uint8_t stray_hits = 0;
  bool is_recorded = false;

  bool is_usable() const { return original != int3; }
};

struct ComparisonTrap : InlineComparison {
  std::size_t block = 0;
  std::uint8_t original = int3;
};

struct TrapModule {
  std::string path;
  std::uint32_t first_slot = 0;
  std::vector<TrapSite> sites{};
  std::vector<ComparisonTrap> comparison_traps{};

  // For the handler. The counts are zero while the module is not loaded.
  TrapSite* first_site = nullptr;
  std::size_t site_count = 0;
  ComparisonTrap* first_comparison = nullptr;
  std::size_t comparison_count = 0;

  std::uint64_t load_bias = 0;
  TrapSite* strays = nullptr;  // Hit outside the body, and waiting to be planted again.
  bool recording = false;
  bool watches_operands = false;
  TrapModule* older = nullptr;

  template <class Site>
  [[gnu::always_inline]] std::uint8_t write(const Site& site, std::uint8_t byte) const {
    return __atomic_exchange_n(reinterpret_cast<std::uint8_t*>(load_bias + site.address), byte,
                               __ATOMIC_ACQ_REL);
  }

  // Only in the blocks that have run, whose own breakpoints are gone.
  void watch_operands(bool watches) {
    watches_operands = watches;
    for (ComparisonTrap& trap : std::span(first_comparison, comparison_count)) {
      if (!sites[trap.block].is_recorded || is_overwritten(load_bias + trap.address)) continue;
      if (trap.original == int3)
        trap.original = *reinterpret_cast<const std::uint8_t*>(load_bias + trap.address);
      write(trap, watches ? int3 : trap.original);
    }
  }

  void plant(const LoadedModule* loaded) {
    site_count = comparison_count = 0;
    strays = nullptr;
    if (loaded == nullptr) return;
    for (const AddressRange& code : loaded->code) {
      if (make_code_writable(code)) continue;
      throw Error("breakpoints cannot be planted in " + path + ": " + std::strerror(errno) +
                  ". Allow writing to code in the security policy, or choose another kind of coverage.");
    }
    load_bias = loaded->load_bias;
    for (TrapSite& site : sites) {
      const std::uint64_t address = load_bias + site.address;
      if (site.is_usable() || is_overwritten(address)) continue;
      if (module_holding({loaded, 1}, address) == nullptr)
        throw Error(path + " changed after its blocks were found. Run the test again.");
      site.original = *reinterpret_cast<const std::uint8_t*>(address);
    }
    first_site = sites.data();
    __atomic_store_n(&site_count, sites.size(), __ATOMIC_RELEASE);
    for (const TrapSite& site : sites) {
      if (site.is_usable() && !site.is_recorded && site.stray_hits <= max_stray_hits) write(site, int3);
    }
    first_comparison = comparison_traps.data();
    __atomic_store_n(&comparison_count, comparison_traps.size(), __ATOMIC_RELEASE);
    if (watches_operands) watch_operands(true);
  }
};

namespace {

// They outlive their owners, since another thread may have trapped and not yet reached the handler.
TrapModule* newest_trap_module = nullptr;

void record_block(TrapModule& module, TrapSite& site) {
  if (__atomic_load_n(&module.recording, __ATOMIC_RELAXED)) {
    site.is_recorded = true;
    hits.record(
        breakpoint_slots.slot(module.first_slot + static_cast<std::size_t>(&site - module.first_site)));
    mark_reached(module.load_bias + site.address);
  } else if (site.stray_hits++ < max_stray_hits) {
    site.next_stray = __atomic_load_n(&module.strays, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(&module.strays, &site.next_stray, &site, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED)) {
    }
  }
}

void record_inline_operands(const InlineComparison& comparison, const long long* registers) {
  const auto width = comparison.width;
  const std::uint64_t left = comparison.left.read(registers, width);
  const std::uint64_t right = comparison.right.read(registers, width);
  const bool has_constant = comparison.right.kind == InlineOperand::Kind::constant;
  if (left != right)
    comparisons.watch_numbers({right, left, comparison_slots.slot(comparison.address), width, has_constant});
}

// Where the byte is no longer int3, another thread trapped there too, and was first.
bool lift_breakpoint(std::uint64_t address, const long long* registers) {
  for (TrapModule* module = __atomic_load_n(&newest_trap_module, __ATOMIC_ACQUIRE); module != nullptr;
       module = module->older) {
    const std::uint64_t in_file = address - module->load_bias;
    TrapSite* const site = site_at(module->first_site, module->site_count, in_file);
    const ComparisonTrap* const trap = site_at(module->first_comparison, module->comparison_count, in_file);
    if (site != nullptr && (trap == nullptr || !site->is_recorded)) {
      if (module->write(*site, site->original) == int3) record_block(*module, *site);
    } else if (trap != nullptr && module->write(*trap, trap->original) == int3) {
      record_inline_operands(*trap, registers);
    }
    if (site != nullptr || trap != nullptr) return true;
  }
  return false;
}

}  // namespace

std::optional<std::string> breakpoints_unavailable() { return trap_signal_unavailable(); }

std::optional<PointPlace> place_of_breakpoint(std::uint32_t slot) {
  for (const TrapModule* module = newest_trap_module; module != nullptr; module = module->older) {
    const std::uint32_t index = slot - breakpoint_slots.first - module->first_slot;
    if (index >= module->sites.size()) continue;
    const std::uint64_t address = module->sites[index].address;
    return PointPlace{module->path, {address, address + 1}};
  }
  return std::nullopt;
}

Breakpoints::Breakpoints(std::span<const WatchedModule> modules, std::uint32_t first_slot) {
  if (const auto reason = breakpoints_unavailable()) throw Error("breakpoints are unavailable: " + *reason);
  start_points();
  claim_trap_signal(lift_breakpoint);
  for (const WatchedModule& watched : modules) {
    auto* module = new TrapModule{resolved_module_path(watched.path), first_slot};
    for (const std::uint64_t block : watched.blocks) module->sites.push_back({block});
    for (const InlineComparison& comparison : watched.comparisons) {
      const auto next_block = std::ranges::upper_bound(watched.blocks, comparison.address);
      module->comparison_traps.push_back(
          {comparison, static_cast<std::size_t>(next_block - watched.blocks.begin() - 1)});
    }
    first_slot += static_cast<std::uint32_t>(watched.blocks.size());
    module->older = newest_trap_module;
    __atomic_store_n(&newest_trap_module, module, __ATOMIC_RELEASE);
    modules_.push_back(module);
  }
  follow_loader(loaded_modules());
}

Breakpoints::~Breakpoints() {
  for (const TrapModule* module : modules_) {
    for (const TrapSite& site : std::span(module->first_site, module->site_count)) {
      if (site.is_usable()) module->write(site, site.original);
    }
  }
}

void Breakpoints::begin() {
  for (TrapModule* module : modules_) {
    if (__atomic_load_n(&module->strays, __ATOMIC_RELAXED) != nullptr) {
      for (TrapSite* site = __atomic_exchange_n(&module->strays, nullptr, __ATOMIC_ACQUIRE);
           site != nullptr;) {
        TrapSite* const next = site->next_stray;  // Once planted, the site may join a new list.
        module->write(*site, int3);
        site = next;
      }
    }
    if ((comparisons.watching & Comparisons::operands) != 0) module->watch_operands(true);
    __atomic_store_n(&module->recording, true, __ATOMIC_RELAXED);
  }
}

void Breakpoints::end() {
  for (TrapModule* module : modules_) {
    __atomic_store_n(&module->recording, false, __ATOMIC_RELAXED);
    if (module->watches_operands) module->watch_operands(false);
  }
}

void Breakpoints::follow_loader(std::span<const LoadedModule> loaded) {
  for (TrapModule* module : modules_) module->plant(module_named(loaded, module->path));
}

void Breakpoints::replant() {
  for (TrapModule* module : modules_) {
    for (TrapSite& site : module->sites) site = {site.address, nullptr, site.original};
  }
  follow_loader(loaded_modules());
}

}  // namespace coppice::detail
