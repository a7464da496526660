#include "coverage/signals.hpp"

#include <link.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <mutex>
#include <set>

#include "coppice/steering.hpp"
#include "coverage/hits.hpp"
#include "tree/nodes.hpp"
#include "tree/random.hpp"

namespace coppice::detail {
namespace {

std::mutex keyframe_mutex;  // Library code reaches key-frames on threads of its own.

// Returns whether this is the execution's first occurrence.
bool count_once(Tally& tally) {
  if (signals().is_current(tally)) return false;
  tally.last_execution = signals().execution;
  ++tally.executions;
  return true;
}

// Whatever the order in which the slots were hit.
std::uint64_t hash_of_coverage() {
  std::uint64_t hash = 0;
  for (const std::uint32_t slot : hits.touched()) hash += mix(0, slot);
  return hash;
}

// Not by the segment's alignment: mold puts notes of 4 and of 8 in one, and the latter need no more padding.
void collect_keyframe_notes(const char* next, const char* end, std::set<std::string>& names) {
  const auto padded = [](std::size_t size) { return (size + 3) / 4 * 4; };
  while (next + sizeof(ElfW(Nhdr)) <= end) {
    const auto& note = *reinterpret_cast<const ElfW(Nhdr)*>(next);
    const char* description = next + padded(sizeof note + note.n_namesz);
    if (std::string_view(next + sizeof note, note.n_namesz) == std::string_view("Coppice\0", 8))
      names.emplace(description);
    next = description + padded(note.n_descsz);
  }
}

}  // namespace

std::size_t Tallies::index_of(std::string_view name) {
  const std::uint64_t hash = hash_text(name);
  const auto [entry, is_new] = indices_.try_emplace(hash, tallies_.size());
  if (is_new) tallies_.push_back({std::string(name), signal_slots.slot(hash)});
  return entry->second;
}

Signals& signals() {
  static auto* const instance = new Signals;  // Key-frames may run in static constructors and destructors.
  return *instance;
}

void add_label(std::string_view name, bool applies, double required_share) {
  const EngineScope scope;
  if (!signals().listening) return;
  Tally& label = signals().labels.all()[signals().labels.index_of(name)];
  label.value = std::max(label.value, required_share);
  if (applies && signals().counts) count_once(label);
}

std::vector<std::string> declared_keyframes() {
  std::set<std::string> names;
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t, void* found) {
        for (const ElfW(Phdr) & segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
          if (segment.p_type != PT_NOTE) continue;
          const auto* start = reinterpret_cast<const char*>(module->dlpi_addr + segment.p_vaddr);
          collect_keyframe_notes(start, start + segment.p_memsz, *static_cast<std::set<std::string>*>(found));
        }
        return 0;
      },
      &names);
  return {names.begin(), names.end()};
}

}  // namespace coppice::detail

void coppice::target(double score, std::string_view name) {
  using namespace detail;
  const EngineScope scope;
  if (!signals().listening || std::isnan(score)) return;
  Tally& tally = signals().targets.all()[signals().targets.index_of(name)];
  tally.value = count_once(tally) ? score : std::max(tally.value, score);
}

extern "C" void coppice_keyframe_reached(const char* name) {
  using namespace coppice::detail;
  const EngineScope scope;
  Signals& all = signals();
  if (!all.listening) return;
  const std::lock_guard lock(keyframe_mutex);
  const std::size_t index = all.keyframes.index_of(name);
  Tally& keyframe = all.keyframes.all()[index];
  count_once(keyframe);
  if (all.guides) hits.record(keyframe.slot);
  for (TraceFollower& trace : all.traces) {
    if (trace.reached == trace.frames.size() || trace.frames[trace.reached] != index) continue;
    ++trace.reached;
    trace.position = stream_position();
    trace.situation = hash_of_coverage();
  }
  if (all.on_keyframe) all.on_keyframe(name);
}
