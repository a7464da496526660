// The corpus: for each property, the inputs that are worth searching on from.
//
// Entries rank by whether the last run that tried them found them useful, and most so if for a coverage point
// rather than a count of its hits; then by how lately, then by smallness. They load from the top of that
// order and are evicted from the bottom, except for the witnesses of key-frames.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/corpus_entry.hpp"
#include "base/revision.hpp"

namespace coppice::detail {

class Database;

// For each property. These are guesses at what a short run can still replay.
struct CorpusLimits {
  std::size_t entries = 5000;
  std::size_t bytes = std::size_t{64} << 20;
};

class EntryTable {
 public:
  EntryTable(Database& database, CorpusLimits limits) : database_(database), limits_(limits) {}

  std::vector<CorpusEntry> best(const PropertyKey& key, std::size_t limit) const;
  std::optional<std::string> tree_of(const PropertyKey& key, const std::string& hash) const;
  std::size_t count(const PropertyKey& key) const;

  // `useful` holds new finds, and loaded entries that still added coverage, with their present features.
  // `redundant` holds the trees of loaded entries that were tried and added none: they lose their features
  // and go to the bottom. An entry in neither list stays as it is, so a long run may call this often.
  void update(const PropertyKey& key, const std::vector<CorpusEntry>& useful,
              const std::vector<std::string>& redundant = {});

  // Keeps, for each build, a small set of entries that has all its features. Returns how many went.
  std::size_t minimise(const PropertyKey& key);

  void trim(const PropertyKey& key);  // Drops the entries beyond the bound on their number.
  void erase(const PropertyKey& key, const std::vector<std::string>& hashes);  // But no witness.

 private:
  void erase_but_witnesses(const PropertyKey& key, const std::vector<std::string>& hashes);
  void trim_bytes(const PropertyKey& key);
  void keep_best(const PropertyKey& key, std::size_t count);

  Database& database_;
  CorpusLimits limits_;
};

}  // namespace coppice::detail
