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

#include "base/json.hpp"
#include "corpus/revision.hpp"

namespace coppice::detail {

class Database;

// One failing execution.
struct FailureRecord {
  PropertyKey key;
  std::string kind;  // "check", "crash", ...
  std::string message;
  std::string location;  // "file:line"
  std::string identity;  // The kind with the assertion site or the top functions.
  Json input;
  std::string tree;  // Opaque: a hint for mutation.
  std::string stack;
  std::string output;
  std::vector<std::string> events;  // Key-frame names.
};

enum class ReplayResult : std::uint8_t { failed, passed, stale };

struct ReplayOutcome {
  Revision revision;
  ReplayResult result = ReplayResult::failed;
  Timestamp first_seen = 0;
  Timestamp last_seen = 0;
};

struct StoredFailure : FailureRecord {
  std::string hash;                  // short_id(hash) is its ID.
  std::vector<std::string> aliases;  // The hashes of the inputs that were shrunk to this one, oldest first.
  std::optional<Json> unshrunk;      // The first of those inputs.
  Revision found_in;
  Timestamp found_at = 0;

  std::vector<std::string> hashes() const;  // The aliases, then the hash.
};

class FailureTable {
 public:
  explicit FailureTable(Database& database) : database_(database) {}

  // Both record a failed outcome, return the input's hash, and are on disk by then. Saving an input again
  // renews its details.
  std::string save(const FailureRecord& failure, const Revision& revision);
  std::string save_shrunk(const std::string& earlier_hash, const FailureRecord& failure,
                          const Revision& revision);

  void record_outcome(const std::string& hash, ReplayResult result, const Revision& revision);
  std::vector<ReplayOutcome> outcomes(const StoredFailure& failure) const;  // Oldest first.

  // Oldest first.
  std::vector<StoredFailure> all() const;
  std::vector<StoredFailure> of(const PropertyKey& key) const;

  // By a prefix of its hash or of an alias. Throws Error when none matches, or several (naming them).
  StoredFailure find(std::string_view id) const;

  void forget(const StoredFailure& failure);  // With its aliases, outcomes and trace.

 private:
  Database& database_;
};

}  // namespace coppice::detail
