#include "store.hpp"

#include <iterator>
#include <utility>

namespace kv {

Store::Store(Disk& disk) : disk_(disk) {
  for (const Disk::Write& entry : disk_.journal) recent_[entry.key] = entry.value;
}

std::optional<int> Store::get(const std::string& key) const {
  if (const auto found = recent_.find(key); found != recent_.end()) return found->second;
  for (auto segment = disk_.segments.rbegin(); segment != disk_.segments.rend(); ++segment) {
    if (const auto found = segment->find(key); found != segment->end()) return found->second;
  }
  return std::nullopt;
}

void Store::put(const std::string& key, int value) { write(key, value); }
void Store::erase(const std::string& key) { write(key, std::nullopt); }

void Store::write(const std::string& key, std::optional<int> value) {
  disk_.journal.push_back({key, value});
  recent_[key] = value;
}

void Store::flush() {
  if (recent_.empty()) return;
  disk_.segments.push_back(std::exchange(recent_, {}));
  disk_.journal.clear();
}

void Store::compact() {
  std::vector<Segment>& segments = disk_.segments;
  if (segments.size() < 2) return;
  Segment merged = std::move(segments.back());
  segments.pop_back();
  Segment& older = segments.back();

  for (auto entry = merged.begin(); entry != merged.end();) {
#ifdef KV_STORE_BUG
    // A tombstone and the entry that it hides cancel out. But an even older value may lie below them.
    const bool spent = !entry->second && (segments.size() == 1 || older.contains(entry->first));
#else
    // A tombstone is needed for as long as any segment lies below.
    const bool spent = !entry->second && segments.size() == 1;
#endif
    older.erase(entry->first);
    entry = spent ? merged.erase(entry) : std::next(entry);
  }
  older.merge(merged);
}

}  // namespace kv
