// What concerns the database as a whole.
#include "corpus/store.hpp"

#include "base/text.hpp"
#include "corpus/database.hpp"

namespace coppice::detail {

Store::Store(const std::string& path, CorpusLimits limits)
    : database_(std::make_unique<Database>(path, Database::Access::read_write)), limits_(limits) {}

Store::Store(std::unique_ptr<Database> database) : database_(std::move(database)) {}
Store::Store(Store&&) noexcept = default;
Store& Store::operator=(Store&&) noexcept = default;
Store::~Store() = default;

Store Store::in_memory() { return Store(Database::in_memory); }

const std::string& Store::path() const { return database_->path(); }
bool Store::is_read_only() const { return database_->is_read_only(); }

std::vector<PropertyKey> Store::properties() const {
  std::vector<std::string> selects;
  for (const char* table : {"failures", "runs", "entries", "traces", "costs", "keyframes"}) {
    selects.push_back(concat("SELECT target, property FROM ", table));
  }
  Query rows(*database_, join(selects, " UNION ") + " ORDER BY 1, 2");
  std::vector<PropertyKey> keys;
  while (rows.next()) keys.push_back(rows.key());
  return keys;
}

StoreCounts Store::counts() const {
  Query totals(
      *database_,
      "SELECT (SELECT count(*) FROM entries), (SELECT count(*) FROM traces), (SELECT count(*) FROM runs)");
  totals.next();
  return {failures().all().size(), totals.count(), totals.count(), totals.count()};
}

void Store::rename(const PropertyKey& old_key, const PropertyKey& new_key) {
  for (const Failure& failure : failures().of(old_key)) failures().rename(failure, new_key, {});
  Query(*database_,
        "INSERT OR IGNORE INTO entries SELECT ?, ?, hash, useful, used_at, size, build, features, tree FROM "
        "entries "
        "WHERE target = ? AND property = ?")
      .with(new_key, old_key)
      .run();
  keyframes().copy(old_key, new_key);
  entries().trim(new_key);
}

std::size_t Store::collect_garbage() {
  std::size_t removed = 0;
  for (const PropertyKey& key : properties()) removed += entries().minimise(key);
  if (removed > 0) database_->execute("VACUUM");
  return removed;
}

}  // namespace coppice::detail
