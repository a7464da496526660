// A record may come from anyone's database, so any bytes read as some key-frames, or as none.
#include "corpus/keyframes.hpp"

#include <algorithm>
#include <cstring>

#include "base/text.hpp"
#include "corpus/database.hpp"
#include "corpus/entries.hpp"

namespace coppice::detail {
namespace {

constexpr std::string_view one_keyframe_record =
    " WHERE target = ? AND property = ? AND commit_hash = ? AND changes = ? AND branch = ? AND build_kind = "
    "?";
constexpr std::string_view last_used_first = "used_at DESC, commit_hash, changes, branch, build_kind";
constexpr std::size_t witness_digits = 32;

struct PackedKeyframe {
  std::uint64_t id;
  std::uint32_t cost;
  std::uint32_t witness;  // Its place in the record's list.
};

// A witness is never evicted, so a record may not have more than a corpus.
std::vector<std::string> unpacked_witnesses(const std::string& digits) {
  std::vector<std::string> hashes;
  for (std::size_t index = 0; index < std::min(digits.size() / witness_digits, CorpusLimits().entries);
       ++index)
    hashes.push_back(digits.substr(index * witness_digits, witness_digits));
  return hashes;
}

}  // namespace

void KeyframeTable::save(const PropertyKey& key, const KeyframeRecord& record,
                         const StoredKeyframes& keyframes) {
  std::map<std::string_view, std::uint32_t> places;
  std::string witnesses;
  std::string frames;
  for (const auto& [id, keyframe] : keyframes) {
    const auto [place, is_new] = places.try_emplace(keyframe.witness, places.size());
    if (is_new) witnesses += keyframe.witness;
    const PackedKeyframe packed{id, keyframe.cost, place->second};
    frames.append(reinterpret_cast<const char*>(&packed), sizeof packed);
  }
  Transaction transaction(database_);
  Query(database_,
        "DELETE FROM keyframes WHERE target = ? AND property = ? AND commit_hash = ? AND (changes = '') = (? "
        "= '') "
        "AND build_kind = ?")
      .with(key, record.revision.commit, record.revision.changes, record.build_kind)
      .run();
  Query(database_, "INSERT INTO keyframes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")
      .with(key, record.revision, record.build_kind, timestamp_now(), witnesses, Blob{frames})
      .run();
  trim(key);
  transaction.commit();
}

std::vector<KeyframeRecord> KeyframeTable::records(const PropertyKey& key) const {
  Query rows(database_, concat("SELECT commit_hash, changes, branch, build_kind FROM keyframes ",
                               "WHERE target = ? AND property = ? ORDER BY ", last_used_first));
  std::vector<KeyframeRecord> records;
  for (rows.with(key); rows.next();) records.push_back({rows.revision(), rows.text()});
  return records;
}

StoredKeyframes KeyframeTable::of(const PropertyKey& key, const KeyframeRecord& record) const {
  Query row(database_, concat("SELECT witnesses, frames FROM keyframes", one_keyframe_record));
  if (!row.with(key, record.revision, record.build_kind).next()) return {};
  const std::vector<std::string> witnesses = unpacked_witnesses(row.text());
  const std::string frames = row.text();
  StoredKeyframes keyframes;
  PackedKeyframe packed{};
  for (std::size_t offset = 0; offset + sizeof packed <= frames.size(); offset += sizeof packed) {
    std::memcpy(&packed, frames.data() + offset, sizeof packed);
    if (packed.witness < witnesses.size()) keyframes[packed.id] = {witnesses[packed.witness], packed.cost};
  }
  return keyframes;
}

void KeyframeTable::mark_used(const PropertyKey& key, const KeyframeRecord& record) {
  Transaction transaction(database_);
  Query(database_, concat("UPDATE keyframes SET used_at = ?", one_keyframe_record))
      .with(timestamp_now(), key, record.revision, record.build_kind)
      .run();
  transaction.commit();
}

std::set<std::string> KeyframeTable::witnesses(const PropertyKey& key) const {
  Query rows(database_, "SELECT witnesses FROM keyframes WHERE target = ? AND property = ?");
  std::set<std::string> all;
  for (rows.with(key); rows.next();) {
    for (std::string& hash : unpacked_witnesses(rows.text())) all.insert(std::move(hash));
  }
  return all;
}

void KeyframeTable::copy(const PropertyKey& old_key, const PropertyKey& new_key) {
  Query(database_,
        "INSERT OR IGNORE INTO keyframes SELECT ?, ?, commit_hash, changes, branch, build_kind, used_at, "
        "witnesses, frames FROM keyframes WHERE target = ? AND property = ?")
      .with(new_key, old_key)
      .run();
  trim(new_key);
}

void KeyframeTable::trim(const PropertyKey& key) {
  keep_first_rows(database_, "keyframes", key, last_used_first, max_records);
}

}  // namespace coppice::detail
