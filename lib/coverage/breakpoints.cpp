// Plants and lifts int3 instructions. Both are one-byte writes, so other threads can keep running.
#include "coverage/breakpoints.hpp"

#include <cerrno>
#include <cstring>
#include <vector>

#include "base/error.hpp"
#include "coverage/breakpoint_signals.hpp"
#include "coverage/hits.hpp"
#include "coverage/pages.hpp"

namespace coppice::detail {
namespace {

constexpr std::uint8_t int3 = 0xcc;

// How often a block is planted again after a hit outside the body. Set-up needs one. Code that the engine
// runs for every input would trap for ever without a limit. The number is a guess.
constexpr std::uint8_t max_stray_hits = 8;

struct TrapSite {
  std::uint64_t address = 0;  // At run time.
  TrapSite* next_stray = nullptr;
  std::uint8_t original = int3;  // Stays so where nothing may be planted.
  std::uint8_t stray_hits = 0;

  [[gnu::always_inline]] bool is_usable() const { return original != int3; }
  [[gnu::always_inline]] std::uint8_t write(std::uint8_t byte) const {
    return __atomic_exchange_n(reinterpret_cast<std::uint8_t*>(address), byte, __ATOMIC_ACQ_REL);
  }
};

struct TrapModule {
  TrapSite* sites = nullptr;
  std::size_t site_count = 0;
  std::size_t first_index = 0;

  [[gnu::always_inline]] TrapSite* site_at(std::uint64_t address) const {
    std::size_t low = 0;
    for (std::size_t high = site_count; low < high;) {
      const std::size_t middle = (low + high) / 2;
      if (sites[middle].address < address) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low < site_count && sites[low].address == address && sites[low].is_usable() ? &sites[low]
                                                                                       : nullptr;
  }
};

void open_for_planting(const LoadedModule& module) {
  for (const AddressRange& code : module.code) {
    if (make_code_writable(code)) continue;
    throw Error("breakpoints cannot be planted in " + module.path + ": " + std::strerror(errno) +
                ". Allow writing to code in the security policy, or choose another kind of coverage.");
  }
}

// The handler reads this through plain pointers: the linker may take a std:: template's instance from
// the code under test, breakpoints included.
struct TrapTable {
  std::vector<TrapSite> sites;
  std::vector<TrapModule> modules;
  const TrapModule* modules_begin = nullptr;
  const TrapModule* modules_end = nullptr;

  TrapSite* strays = nullptr;  // Hit outside the body, and waiting to be planted again.
  bool recording = false;

  void add(const WatchedModule& watched, const LoadedModule* loaded) {
    modules.push_back({sites.data() + sites.size(), watched.blocks.size(), sites.size()});
    for (const std::uint64_t block : watched.blocks) {
      TrapSite& site = sites.emplace_back();
      if (loaded == nullptr) continue;
      site.address = loaded->load_bias + block;
      if (is_diverted_code(site.address)) continue;
      if (module_holding({loaded, 1}, site.address) == nullptr) {
        throw Error(watched.path + " changed after its blocks were found. Run the test again.");
      }
      site.original = *reinterpret_cast<const std::uint8_t*>(site.address);
    }
  }
};

// It outlives its owner, since another thread may have trapped and not yet reached the handler.
TrapTable* trap_table = nullptr;

bool lift_breakpoint(std::uint64_t address) {
  TrapTable* const table = __atomic_load_n(&trap_table, __ATOMIC_ACQUIRE);
  if (table == nullptr) return false;
  for (const TrapModule* module = table->modules_begin; module != table->modules_end; ++module) {
    TrapSite* const site = module->site_at(address);
    if (site == nullptr) continue;
    if (site->write(site->original) != int3) return true;  // Another thread trapped here too, and was first.

    if (__atomic_load_n(&table->recording, __ATOMIC_RELAXED)) {
      hits.record(binary_slots.slot(module->first_index + static_cast<std::size_t>(site - module->sites)));
    } else if (site->stray_hits++ < max_stray_hits) {
      site->next_stray = __atomic_load_n(&table->strays, __ATOMIC_RELAXED);
      while (!__atomic_compare_exchange_n(&table->strays, &site->next_stray, site, true, __ATOMIC_RELEASE,
                                          __ATOMIC_RELAXED)) {
      }
    }
    return true;
  }
  return false;
}

}  // namespace

std::optional<std::string> breakpoints_unavailable() { return trap_signal_unavailable(); }

Breakpoints::Breakpoints(std::span<const WatchedModule> modules) {
  if (const auto reason = breakpoints_unavailable()) throw Error("breakpoints are unavailable: " + *reason);
  const std::vector<LoadedModule> loaded_now = loaded_modules();
  claim_trap_signal(lift_breakpoint);

  TrapTable table;
  std::size_t block_count = 0;
  for (const WatchedModule& watched : modules) block_count += watched.blocks.size();
  table.sites.reserve(block_count);  // Modules point into it.
  for (const WatchedModule& watched : modules) {
    const LoadedModule* loaded = module_named(loaded_now, watched.path);
    if (loaded != nullptr) open_for_planting(*loaded);
    table.add(watched, loaded);
  }
  table.modules_begin = table.modules.data();
  table.modules_end = table.modules_begin + table.modules.size();
  delete __atomic_exchange_n(&trap_table, new TrapTable(std::move(table)), __ATOMIC_ACQ_REL);
  replant();
}

Breakpoints::~Breakpoints() {
  for (const TrapSite& site : trap_table->sites) {
    if (site.is_usable()) site.write(site.original);
  }
}

void Breakpoints::begin() {
  if (__atomic_load_n(&trap_table->strays, __ATOMIC_RELAXED) != nullptr) {
    for (TrapSite* site = __atomic_exchange_n(&trap_table->strays, nullptr, __ATOMIC_ACQUIRE);
         site != nullptr;) {
      TrapSite* const next = site->next_stray;  // Once planted, the site may join a new list.
      site->write(int3);
      site = next;
    }
  }
  __atomic_store_n(&trap_table->recording, true, __ATOMIC_RELAXED);
}

void Breakpoints::end() { __atomic_store_n(&trap_table->recording, false, __ATOMIC_RELAXED); }

void Breakpoints::replant() {
  __atomic_store_n(&trap_table->strays, nullptr, __ATOMIC_RELAXED);
  for (TrapSite& site : trap_table->sites) {
    site.stray_hits = 0;
    if (site.is_usable()) site.write(int3);
  }
}

std::uintptr_t Breakpoints::address_of(std::uint32_t slot) const {
  const std::size_t index = slot - binary_slots.first;
  return binary_slots.holds(slot) && index < trap_table->sites.size() ? trap_table->sites[index].address : 0;
}

}  // namespace coppice::detail
