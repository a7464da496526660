#include "corpus/passes.hpp"

#include "base/text.hpp"
#include "corpus/database.hpp"

namespace coppice::detail {

void PassTable::save(const PropertyKey& key, const Build& build, const Passes& passes) {
  constexpr std::size_t max_rows = 50;  // For each property.
  std::vector<std::string> samples;
  for (const std::string& tree : passes.samples) samples.push_back(to_hex(tree));
  Transaction transaction(database_);
  Query(database_, "REPLACE INTO passes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
      .with(key, build, passes.revision.branch, timestamp_now(), passes.revision.commit, passes.shape,
            passes.failing, passes.marks, samples)
      .run();
  keep_first_rows(database_, "passes", key, "recorded_at DESC", max_rows);
  transaction.commit();
}

std::vector<Passes> PassTable::of(const PropertyKey& key, const Build& build) const {
  Query rows(
      database_,
      "SELECT commit_hash, '', branch, shape, failing, marks, samples FROM passes WHERE target = ? AND "
      "property = ? AND build_kind = ? AND build_tree = ? ORDER BY recorded_at DESC");
  std::vector<Passes> all;
  for (rows.with(key, build); rows.next();) {
    all.push_back({rows.revision(), rows.text(), rows.texts(), rows.texts(), rows.texts()});
    for (std::string& tree : all.back().samples) tree = from_hex(tree).value_or("");
  }
  return all;
}

}  // namespace coppice::detail
