// The derived key-frames that a property has reached, by commit and kind of build.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/revision.hpp"

namespace coppice::detail {

class Database;

struct StoredKeyframe {
  std::string witness;     // The hash of a corpus entry that takes it.
  std::uint32_t cost = 0;  // The executions that the search had made when it first got there.

  bool operator==(const StoredKeyframe&) const = default;
};

// By a hash of the file and the name. Only one that the source still has is ever shown, so no text is stored.
using StoredKeyframes = std::map<std::uint64_t, StoredKeyframe>;

struct KeyframeRecord {
  Revision revision;
  std::string build_kind;
};

class KeyframeTable {
 public:
  static constexpr std::size_t max_records = 48;  // For each property.

  explicit KeyframeTable(Database& database) : database_(database) {}

  // Of uncommitted changes, only the last on each commit are kept.
  void save(const PropertyKey& key, const KeyframeRecord& record, const StoredKeyframes& keyframes);

  std::vector<KeyframeRecord> records(const PropertyKey& key) const;  // The last used come first.
  StoredKeyframes of(const PropertyKey& key, const KeyframeRecord& record) const;
  void mark_used(const PropertyKey& key, const KeyframeRecord& record);

  std::set<std::string> witnesses(const PropertyKey& key) const;  // Of all records.

  void copy(const PropertyKey& old_key, const PropertyKey& new_key);
  void trim(const PropertyKey& key);  // Drops the records beyond the bound.

 private:
  Database& database_;
};

}  // namespace coppice::detail
