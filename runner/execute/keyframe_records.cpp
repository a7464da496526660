#include "runner/execute/keyframe_records.hpp"

#include <algorithm>

namespace coppice::detail {
namespace {

constexpr std::size_t records_asked_for_costs = 3;

// Without its key-frames.
std::optional<BaseKeyframes> nearest_record(const std::vector<KeyframeRecord>& records, Archive& archive) {
  const std::optional<Base> base = archive.repository().base();
  const std::string commit = base && !base->merge_base.empty() ? base->merge_base : archive.revision().commit;
  const auto is_foreign = [&](const KeyframeRecord& record) {
    return record.build_kind != archive.build().kind;
  };
  // The usual case, which needs no walk of the ancestry.
  for (const KeyframeRecord& record : records) {
    if (record.revision.commit == commit && record.revision.changes.empty() && !is_foreign(record))
      return BaseKeyframes{record, {}};
  }
  const History history(archive.repository(), {commit, "", ""});
  std::optional<BaseKeyframes> nearest;
  std::pair best{true, SIZE_MAX};
  for (const KeyframeRecord& record : records) {
    const std::optional<std::size_t> age = history.age_of(record.revision);
    if (!age || std::pair(is_foreign(record), *age) >= best) continue;
    best = {is_foreign(record), *age};
    nearest = {record, {}, *age > 0};
  }
  return nearest;
}

void inherit_costs(StoredKeyframes& keyframes, const StoredKeyframes& earlier) {
  for (const auto& [id, old] : earlier) {
    if (const auto same = keyframes.find(id); same != keyframes.end() && old.cost > 0)
      same->second.cost = old.cost;
  }
}

}  // namespace

std::optional<BaseKeyframes> find_base_keyframes(const RunContext& context) {
  const PropertyKey key = context.run.key();
  std::vector<KeyframeRecord> records;
  context.archive.read([&](Store& store) { records = store.keyframes().records(key); });
  std::optional<BaseKeyframes> base =
      records.empty() ? std::nullopt : nearest_record(records, context.archive);
  if (base)
    context.archive.read([&](Store& store) { base->keyframes = store.keyframes().of(key, base->record); });
  return base;
}

void store_keyframes(RunContext& context, StoredKeyframes keyframes,
                     const std::optional<BaseKeyframes>& base) {
  const PropertyKey key = context.run.key();
  context.archive.write([&](Store& store) {
    KeyframeTable table = store.keyframes();
    std::vector<KeyframeRecord> records = table.records(key);
    records.resize(std::min(records.size(), records_asked_for_costs));
    for (const KeyframeRecord& record : records) inherit_costs(keyframes, table.of(key, record));
    if (base) {
      inherit_costs(keyframes, base->keyframes);
      table.mark_used(key, base->record);
    }
    table.save(key, {context.run.revision, context.archive.build().kind}, keyframes);
  });
}

}  // namespace coppice::detail
