// A log-structured key-value store. Writes collect in memory, and are flushed to segments that never change.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace kv {

// An entry with no value is a tombstone: it hides the key in older segments.
using Segment = std::map<std::string, std::optional<int>>;

// What survives a restart.
struct Disk {
  struct Write {
    std::string key;
    std::optional<int> value;
  };

  std::vector<Segment> segments;  // The oldest first.
  std::vector<Write> journal;     // The writes that are in no segment yet.
};

class Store {
 public:
  explicit Store(Disk& disk);

  std::optional<int> get(const std::string& key) const;
  void put(const std::string& key, int value);
  void erase(const std::string& key);

  void flush();    // Turns the recent writes into a segment.
  void compact();  // Merges the two newest segments.

 private:
  void write(const std::string& key, std::optional<int> value);

  Disk& disk_;
  Segment recent_;
};

}  // namespace kv
