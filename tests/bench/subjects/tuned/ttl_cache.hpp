// A two-segment LRU cache with per-entry expiry: new entries wait in a cold
// segment, and entries that are read repeatedly move to a small hot segment.
//
// Domain: 0..64 operations. Keys are 0..15 (taken modulo 16); values and `ttl`
// are any 8-bit value; `ticks` is 0..15 (taken modulo 16). Longer sequences
// hold vacuously.
// Property: a hit returns the latest value stored under its key, and that
// value has been neither removed nor outlived.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <variant>
#include <vector>

namespace subjects::ttl_cache {

struct Put {
  std::uint8_t key;
  std::uint8_t value;
  std::uint8_t ttl;
};
struct Get {
  std::uint8_t key;
};
struct Remove {
  std::uint8_t key;
};
struct Advance {
  std::uint8_t ticks;
};
using Op = std::variant<Put, Get, Remove, Advance>;

struct Input {
  std::vector<Op> ops;
};

struct Entry {
  std::uint8_t value;
  int deadline;
  int hits;
};

class Cache {
 public:
  explicit Cache(bool planted) : planted_(planted) {}

  void put(int key, std::uint8_t value, int deadline) {
    if (touch(hot_order_, key))
      hot_[key] = {value, deadline, 0};
    else
      admit(key, {value, deadline, 0});
  }
  std::optional<std::uint8_t> get(int key, int now) {
    const bool is_hot = touch(hot_order_, key);
    if (!is_hot && !touch(cold_order_, key)) return std::nullopt;
    Entry& entry = is_hot ? hot_[key] : cold_[key];
    if (entry.deadline <= now) {
      remove(key);
      return std::nullopt;
    }
    const std::uint8_t value = entry.value;
    if (!is_hot && ++entry.hits == kHitsToPromote) promote(key);
    return value;
  }
  void remove(int key) {
    std::erase(hot_order_, key);
    std::erase(cold_order_, key);
    hot_.erase(key);
    cold_.erase(key);
  }

 private:
  static constexpr std::size_t kColdCapacity = 4;
  static constexpr std::size_t kHotCapacity = 2;
  static constexpr int kHitsToPromote = 2;

  // Marks `key` most recently used, if it is in `order`.
  static bool touch(std::vector<int>& order, int key) {
    const auto found = std::find(order.begin(), order.end(), key);
    if (found == order.end()) return false;
    std::rotate(found, found + 1, order.end());
    return true;
  }
  void admit(int key, Entry entry) {
    if (!touch(cold_order_, key)) cold_order_.push_back(key);
    cold_[key] = entry;
    if (cold_order_.size() > kColdCapacity) remove(cold_order_.front());
  }
  void promote(int key) {
    hot_.emplace(key, cold_[key]);
    hot_order_.push_back(key);
    cold_.erase(key);
    std::erase(cold_order_, key);
    if (hot_order_.size() <= kHotCapacity) return;
    const int oldest = hot_order_.front();
    hot_order_.erase(hot_order_.begin());
    admit(oldest, {hot_[oldest].value, hot_[oldest].deadline, 0});
    if (!planted_) hot_.erase(oldest);
  }

  std::map<int, Entry> cold_, hot_;
  std::vector<int> cold_order_, hot_order_;
  bool planted_;
};

inline bool holds(const Input& input, bool planted = true) {
  if (input.ops.size() > 64) return true;
  Cache cache(planted);
  std::array<Entry, 16> latest{};
  int now = 0;
  for (const Op& op : input.ops) {
    if (const auto* put = std::get_if<Put>(&op)) {
      cache.put(put->key % 16, put->value, now + put->ttl);
      latest[put->key % 16] = {put->value, now + put->ttl, 0};
    } else if (const auto* get = std::get_if<Get>(&op)) {
      const Entry& expected = latest[get->key % 16];
      const auto hit = cache.get(get->key % 16, now);
      if (hit && (*hit != expected.value || expected.deadline <= now)) return false;
    } else if (const auto* remove = std::get_if<Remove>(&op)) {
      cache.remove(remove->key % 16);
      latest[remove->key % 16] = {};
    } else if (const auto* advance = std::get_if<Advance>(&op)) {
      now += advance->ticks % 16;
    }
  }
  return true;
}

}  // namespace subjects::ttl_cache
