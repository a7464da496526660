// Loads, ranks and bounds corpus entries.
#include "corpus/entries.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>

#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "corpus/cover.hpp"
#include "corpus/database.hpp"
#include "corpus/keyframes.hpp"
#include "search/observation.hpp"

namespace coppice::detail {
namespace {

constexpr std::string_view rank_order = "useful DESC, used_at DESC, size, hash";
constexpr std::string_view entries_of_property = " FROM entries WHERE target = ? AND property = ?";

static_assert(std::endian::native == std::endian::little, "features are stored little-endian");

Blob packed_features(const std::vector<std::uint32_t>& features) {
  return {{reinterpret_cast<const char*>(features.data()), features.size() * sizeof(std::uint32_t)}};
}

std::vector<std::uint32_t> unpacked_features(const std::string& bytes) {
  std::vector<std::uint32_t> features(bytes.size() / sizeof(std::uint32_t));
  if (!features.empty()) std::memcpy(features.data(), bytes.data(), features.size() * sizeof(std::uint32_t));
  return features;
}

// A long search finds more entries than are kept. Most only repeat a loop another number of times, and the
// large ones that alone reach some code must not be evicted for them.
int usefulness(const CorpusEntry& entry) {
  if (!entry.passed) return 0;  // It may show a known bug, so it must not be pushed.
  const auto reaches_point = [](std::uint32_t feature) { return tier_of(feature) == Tier::reached; };
  return std::ranges::any_of(entry.features, reaches_point) ? 2 : 1;
}

}  // namespace

std::vector<CorpusEntry> EntryTable::best(const PropertyKey& key, std::size_t limit) const {
  Query rows(database_, concat("SELECT tree, features, build", entries_of_property, " ORDER BY ", rank_order,
                               " LIMIT ?"));
  std::vector<CorpusEntry> entries;
  for (rows.with(key, limit); rows.next();) {
    entries.push_back({rows.text(), unpacked_features(rows.text()), rows.text()});
  }
  return entries;
}

std::optional<std::string> EntryTable::tree_of(const PropertyKey& key, const std::string& hash) const {
  Query row(database_, concat("SELECT tree", entries_of_property, " AND hash = ?"));
  return row.with(key, hash).next() ? std::optional(row.text()) : std::nullopt;
}

std::size_t EntryTable::count(const PropertyKey& key) const {
  Query total(database_, concat("SELECT count(*)", entries_of_property));
  total.with(key).next();
  return total.count();
}

void EntryTable::update(const PropertyKey& key, const std::vector<CorpusEntry>& useful,
                        const std::vector<std::string>& redundant) {
  if (useful.empty() && redundant.empty()) return;
  Transaction transaction(database_);
  Query demote(database_,
               "UPDATE entries SET useful = 0, features = x'', size = length(tree) WHERE target = ? AND "
               "property = ? AND hash = ? AND useful");
  for (const std::string& tree : redundant) demote.with(key, content_hash(tree)).run();

  Query insert(database_,
               "INSERT INTO entries VALUES (?1, ?2, ?3, ?9, ?4, ?5, ?6, ?7, ?8) "
               "ON CONFLICT DO UPDATE SET useful = ?9, used_at = ?4, size = ?5, build = ?6, features = ?7");
  const Timestamp now = timestamp_now();
  for (const CorpusEntry& entry : useful) {
    const Blob features = packed_features(entry.features);
    const std::size_t size = entry.tree.size() + features.bytes.size();
    if (size > limits_.bytes) continue;  // It would evict all the others, and then itself.
    insert
        .with(key, content_hash(entry.tree), now, size, entry.build, features, Blob{entry.tree},
              usefulness(entry))
        .run();
  }
  trim_bytes(key);
  trim(key);
  transaction.commit();
}

std::size_t EntryTable::minimise(const PropertyKey& key) {
  struct Build {
    std::vector<std::string> hashes;
    std::vector<std::vector<std::uint32_t>> features;
  };

  Transaction transaction(database_);
  const std::size_t before = count(key);
  std::map<std::string, Build> builds;
  // A useful entry without features was found without coverage, so nothing is known to replace it.
  Query rows(database_, concat("SELECT build, hash, features", entries_of_property,
                               " AND (length(features) > 0 OR NOT useful) ORDER BY ", rank_order));
  for (rows.with(key); rows.next();) {
    Build& build = builds[rows.text()];
    build.hashes.push_back(rows.text());
    build.features.push_back(unpacked_features(rows.text()));
  }
  std::vector<std::string> needless;
  for (auto& [name, build] : builds) {
    const std::vector<bool> kept = greedy_cover(std::move(build.features));
    for (std::size_t index = 0; index < kept.size(); ++index) {
      if (!kept[index]) needless.push_back(build.hashes[index]);
    }
  }
  erase_but_witnesses(key, needless);
  const std::size_t removed = before - count(key);
  transaction.commit();
  return removed;
}

void EntryTable::erase(const PropertyKey& key, const std::vector<std::string>& hashes) {
  Transaction transaction(database_);
  erase_but_witnesses(key, hashes);
  transaction.commit();
}

void EntryTable::trim(const PropertyKey& key) { keep_best(key, limits_.entries); }

void EntryTable::keep_best(const PropertyKey& key, std::size_t count) {
  Query rows(database_,
             concat("SELECT hash", entries_of_property, " ORDER BY ", rank_order, " LIMIT -1 OFFSET ?"));
  std::vector<std::string> rest;
  for (rows.with(key, count); rows.next();) rest.push_back(rows.text());
  erase_but_witnesses(key, rest);
}

// On a branch that has lost a key-frame, its witness looks redundant.
void EntryTable::erase_but_witnesses(const PropertyKey& key, const std::vector<std::string>& hashes) {
  if (hashes.empty()) return;
  const std::set<std::string> witnesses = KeyframeTable(database_).witnesses(key);
  Query erase(database_, concat("DELETE", entries_of_property, " AND hash = ?"));
  for (const std::string& hash : hashes) {
    if (!witnesses.contains(hash)) erase.with(key, hash).run();
  }
}

void EntryTable::trim_bytes(const PropertyKey& key) {
  Query sizes(database_, concat("SELECT size", entries_of_property, " ORDER BY ", rank_order));
  std::size_t bytes = 0;
  sizes.with(key);
  for (std::size_t fitting = 0; sizes.next(); ++fitting) {
    bytes += sizes.count();
    if (bytes > limits_.bytes) return keep_best(key, fitting);
  }
}

}  // namespace coppice::detail
