#include "coverage/reach_table.hpp"

#include <sys/shm.h>

namespace coppice::detail {
namespace {

// getenv does not work yet when the table is attached.
const char* value_in_environment(char** environment, const char* name) {
  for (; environment != nullptr && *environment != nullptr; ++environment) {
    std::size_t same = 0;
    while (name[same] != '\0' && (*environment)[same] == name[same]) ++same;
    if (name[same] == '\0' && (*environment)[same] == '=') return *environment + same + 1;
  }
  return nullptr;
}

}  // namespace

ReachTable::Stage ReachTable::Module::current_stage() const {
  Stage now{};
  __atomic_load(&stage, &now, __ATOMIC_ACQUIRE);
  return now;
}

void ReachTable::Module::advance_to(Stage later) {
  Stage now = current_stage();
  while (now < later &&
         !__atomic_compare_exchange(&stage, &now, &later, false, __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {
  }
}

ReachTable* ReachTable::attach(char** environment) {
  const char* digits = value_in_environment(environment, reach_variable);
  if (digits == nullptr) return nullptr;
  int id = 0;
  for (; *digits >= '0' && *digits <= '9'; ++digits) id = 10 * id + (*digits - '0');
  void* memory = shmat(id, nullptr, 0);
  return reinterpret_cast<std::intptr_t>(memory) == -1 ? nullptr : static_cast<ReachTable*>(memory);
}

// Workers that enter one module at once write the same things.
ReachTable::Module* ReachTable::enter(const CodeModule& module) {
  const std::uint64_t key = (hash_of_path(module.path) + module.code_size) << 1 | 1;
  for (Module& entry : modules) {
    if (set_once(entry.key, [&] { return key; }) != key) continue;
    entry.code.begin = module.code.begin - module.load_bias;
    entry.code.end = entry.code.begin + module.code_size;
    copy_path(entry.path, module.path);
    entry.advance_to(Stage::entered);
    return &entry;
  }
  return nullptr;
}

void ReachTable::mark(Module& module, std::uint64_t address) {
  if (!module.code.holds(address)) return;
  const std::uint64_t count = module.mark_word_count();
  const std::uint64_t end =
      set_once(module.marks_end, [&] { return __atomic_add_fetch(&words_used, count, __ATOMIC_RELAXED); });
  const std::uint64_t offset = address - module.code.begin;
  if (const std::uint64_t word = end - count + offset / marks_per_word; word < word_count)
    __atomic_fetch_or(&words[word], std::uint64_t{1} << offset % marks_per_word, __ATOMIC_RELAXED);
}

// Threads race here, which can only spoil a hint.
void ReachTable::note(const NearMiss& miss) {
  constexpr std::uint64_t max_probes = 16;
  constexpr std::uint64_t capacity = sizeof near_misses / sizeof(NearMiss);
  for (std::uint64_t probe = 0; probe < max_probes; ++probe) {
    NearMiss& known = near_misses[(miss.address / 16 + miss.module * 0x9e3779b1ULL + probe) % capacity];
    if (known.width != 0 && (known.address != miss.address || known.module != miss.module)) continue;
    if (known.width == 0 || miss.gap() < known.gap()) known = miss;
    return;
  }
}

std::span<ReachTable::Module> ReachTable::entries() {
  std::size_t count = 0;
  while (count < max_code_modules && __atomic_load_n(&modules[count].key, __ATOMIC_RELAXED) != 0) ++count;
  return {modules, count};
}

std::span<std::uint64_t> ReachTable::marks_of(const Module& module) {
  return words_from(module.marks_end - module.mark_word_count(), module.mark_word_count());
}

std::span<char> ReachTable::answer_of(const Module& module) {
  const std::uint64_t bytes = module.answer_bytes;
  const std::span<std::uint64_t> room = words_from(module.answer_begin, words_for(bytes));
  return {reinterpret_cast<char*>(room.data()), room.empty() ? 0 : bytes};
}

std::span<std::uint64_t> ReachTable::words_from(std::uint64_t first, std::uint64_t count) {
  if (first > word_count || count > word_count - first) return {};
  return {words + first, count};
}

}  // namespace coppice::detail
