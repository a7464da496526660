// Stored failures and the outcomes of replaying them.
//
// Every input that was ever saved keeps its row, and shrinking links it to a simpler one. The inputs that
// lead to the same simplest one are one failure, which answers to the ID of each.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/failure.hpp"
#include "base/json.hpp"
#include "base/rename.hpp"
#include "base/revision.hpp"
#include "base/verdict.hpp"

namespace coppice::detail {

class Database;

struct ReplayOutcome {
  Revision revision;
  Verdict result = Verdict::failed;
  Timestamp first_seen = 0;
  Timestamp last_seen = 0;
  Build build{};
};

class FailureTable {
 public:
  explicit FailureTable(Database& database) : database_(database) {}

  // Both record a failed outcome, return the input's hash, and are on disk by then. Saving an input again
  // renews its details.
  std::string save(const Failure& failure, const Revision& revision, const Build& build = {});
  std::string save_shrunk(const std::string& earlier_hash, const Failure& failure, const Revision& revision,
                          const Build& build = {});

  void record_outcome(const std::string& hash, Verdict result, const Revision& revision,
                      const Build& build = {});

  // Oldest first, and without the passes that are no evidence of a fix.
  std::vector<ReplayOutcome> outcomes(const Failure& failure) const;

  // Stores it, with its history, under the names that the code has now. Returns its new hash. Under another
  // key the old one stays, for code that has the old names.
  std::string rename(const Failure& failure, const PropertyKey& key, const std::vector<Rename>& renames);

  std::vector<PropertyKey> keys() const;

  // Oldest first.
  std::vector<Failure> all() const;  // Each under its latest names.
  std::vector<Failure> of(const PropertyKey& key) const;

  // By a prefix of its hash or of an alias. Throws Error when none matches, or several (naming them).
  Failure find(std::string_view id) const;

  void forget(const Failure& failure);  // With its aliases, earlier names, outcomes and trace.

 private:
  Database& database_;
};

}  // namespace coppice::detail
