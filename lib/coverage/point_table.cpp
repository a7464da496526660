// The modules that are linked take their slots in the order in which they were loaded. Workers may open
// libraries in different orders, so those take theirs through the session's table.
#include "coverage/point_table.hpp"

#include <unistd.h>

#include "coverage/breakpoints.hpp"
#include "coverage/comparisons.hpp"
#include "coverage/reach_table.hpp"

namespace coppice::detail {
namespace {

constexpr std::uint32_t slots_for_opened_libraries = 1U << 26;

bool has_started_points = false;
bool is_marking = false;
ReachTable* session_reach = nullptr;
ReachTable::Module* session_modules[max_code_modules];
SlotRange opened_slots{};
std::uint64_t unshared_slots_used = 0;

std::uint64_t site_count(const CodeModule& module) { return module.code_size / ModuleSlots::site_bytes + 1; }

// A module so large that it would take over half of what is left tells fewer of GCC's edges apart.
std::uint32_t slots_per_block_for(const CodeModule& module, SlotRange room, std::uint64_t used) {
  std::uint32_t count = ModuleSlots::most_slots_per_block;
  while (count > 1 && used + 2 * site_count(module) * (1 + count) > room.size) count /= 2;
  return count;
}

// The offset in `room` and the slots for each block, in one word, so that workers can agree on it at once.
std::uint64_t claim_slots(const CodeModule& module, SlotRange room, std::uint64_t& used) {
  const std::uint32_t per_block = slots_per_block_for(module, room, __atomic_load_n(&used, __ATOMIC_RELAXED));
  return __atomic_fetch_add(&used, site_count(module) * (1 + per_block), __ATOMIC_RELAXED) << 8 | per_block;
}

void take_slots(std::uint32_t number, SlotRange room, std::uint64_t claim) {
  const std::uint64_t sites = site_count(code_module(number));
  const std::uint64_t first = room.first + (claim >> 8);
  const std::uint32_t per_block = claim & 0xff;
  const std::uint64_t end = first + sites * (1 + per_block);
  if (end > room.end() || per_block == 0) return;
  ModuleSlots& slots = module_slots[number];
  slots.first_edge = static_cast<std::uint32_t>(first);
  slots.first_block = static_cast<std::uint32_t>(first + sites);
  slots.slots_per_block = per_block;
  slots.end = static_cast<std::uint32_t>(end);
}

void follow_module(std::uint32_t number) {
  const CodeModule& module = code_module(number);
  ModuleSlots& slots = module_slots[number];
  const bool is_usable = module.is_loaded() && slots.end != 0;
  if (is_usable) slots.code_begin = module.code.begin;
  __atomic_store_n(&slots.code_size, is_usable ? module.code_size : 0, __ATOMIC_RELEASE);
  if (session_reach != nullptr && session_modules[number] == nullptr && module.is_loaded())
    session_modules[number] = session_reach->enter(module);
}

void follow_modules() {
  if (hits.slot_count() == 0) {
    const SlotRange room{compiler_slots.first, compiler_slots.size - slots_for_opened_libraries};
    std::uint64_t used = 0;
    for (std::uint32_t number = 0; number < code_module_count(); ++number)
      take_slots(number, room, claim_slots(code_module(number), room, used));
    opened_slots = {room.first + static_cast<std::uint32_t>(used < room.size ? used : room.size),
                    slots_for_opened_libraries};
    hits.reserve(opened_slots.end());
  }
  for (std::uint32_t number = 0; number < code_module_count(); ++number) follow_module(number);
}

// Most libraries that get opened have no compiler coverage, so this waits for a call from one.
void give_slots_to_opened(std::uint32_t number) {
  static std::uint64_t unshared_claims[max_code_modules];
  ReachTable::Module* const shared = session_modules[number];
  std::uint64_t& claim = shared != nullptr ? shared->slot_claim : unshared_claims[number];
  std::uint64_t& used = session_reach != nullptr ? session_reach->opened_slots_used : unshared_slots_used;
  take_slots(number, opened_slots,
             set_once(claim, [&] { return claim_slots(code_module(number), opened_slots, used); }));
  follow_module(number);
}

struct SlotSite {
  const CodeModule& module;
  std::uint64_t address;  // At run time.
  std::uint32_t edge_slot;
};

std::optional<SlotSite> site_of_slot(std::uint32_t slot) {
  for (std::uint32_t number = 0; number < code_module_count(); ++number) {
    const ModuleSlots& slots = module_slots[number];
    if (slot < slots.first_edge || slot >= slots.end) continue;
    const std::uint64_t site = slot < slots.first_block ? slot - slots.first_edge
                                                        : (slot - slots.first_block) / slots.slots_per_block;
    return SlotSite{code_module(number), code_module(number).code.begin + site * ModuleSlots::site_bytes,
                    slots.first_edge + static_cast<std::uint32_t>(site)};
  }
  return std::nullopt;
}

[[noreturn]] void refuse_too_much_code() {
  constexpr char complaint[] =
      "coppice: there is more instrumented code than coverage can tell apart (about 350 MiB linked, and 120 "
      "MiB "
      "opened with dlopen); move a library to NO_INSTRUMENT\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, complaint, sizeof complaint - 1);
  _exit(2);
}

}  // namespace

constinit ModuleSlots module_slots[max_code_modules] = {};
COPPICE_AT_EVERY_EDGE constinit ModuleSlots usual_executable = {};
constinit std::uint16_t module_hints[1U << 16] = {};

std::optional<PointPlace> place_of_slot(std::uint32_t slot) {
  if (breakpoint_slots.holds(slot)) return place_of_breakpoint(slot);
  const std::optional<SlotSite> site = site_of_slot(slot);
  if (!site) return std::nullopt;
  const std::uint64_t first = site->address - site->module.load_bias;
  return PointPlace{site->module.path, {first, first + ModuleSlots::site_bytes}};
}

std::uint64_t address_of_slot(std::uint32_t slot) {
  const std::optional<SlotSite> site = site_of_slot(slot);
  return site && site->module.is_loaded() ? site->address : 0;
}

std::optional<std::uint32_t> comparison_slot_at(std::uint32_t slot) {
  const std::optional<SlotSite> site = site_of_slot(slot);
  return site ? std::optional(comparison_slots.slot(site->edge_slot)) : std::nullopt;
}

void start_points(char** environment) {
  if (has_started_points) return;
  has_started_points = true;
  session_reach = ReachTable::attach(environment);
  refresh_points();
  if (module_slots[0].slots_per_block == ModuleSlots::most_slots_per_block)
    usual_executable = module_slots[0];
  is_marking = session_reach != nullptr && session_reach->marks_every_execution;
  if (!is_marking) return;
  hits.forget_whenever_clearing();
  comparisons.in_every_body = Comparisons::near_misses;
}

void refresh_points() {
  if (has_started_points) refresh_code_modules(follow_modules);
}

ReachTable* shared_reach() { return session_reach; }

void start_marking() {
  hits.forget();
  is_marking = true;
}

void mark_reached(std::uint64_t address) {
  const std::uint32_t number = is_marking ? code_module_holding(address) : max_code_modules;
  if (number != max_code_modules && session_modules[number] != nullptr)
    session_reach->mark(*session_modules[number], address - code_module(number).load_bias);
}

void note_near_miss(NearMiss miss) {
  const std::uint32_t number = code_module_holding(miss.address);
  if (number == max_code_modules || session_modules[number] == nullptr) return;
  miss.address -= code_module(number).load_bias;
  miss.module = static_cast<std::uint16_t>(session_modules[number] - session_reach->modules);
  session_reach->note(miss);
}

const ModuleSlots* find_module_slots(std::uint64_t address) {
  if (code_module_holding(address) == max_code_modules) refresh_points();
  const std::uint32_t number = code_module_holding(address);
  if (number == max_code_modules || hits.slot_count() == 0) return nullptr;
  const ModuleSlots& slots = module_slots[number];
  if (slots.end == 0) give_slots_to_opened(number);
  if (slots.end == 0) refuse_too_much_code();
  module_hint(address) = static_cast<std::uint16_t>(number);
  return slots.holds(address) ? &slots : nullptr;
}

}  // namespace coppice::detail
