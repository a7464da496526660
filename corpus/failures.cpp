// Saves failing inputs, and gathers those that shrinking has linked into one failure.
#include "corpus/failures.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "corpus/database.hpp"

namespace coppice::detail {
namespace {

constexpr std::array<std::string_view, 3> result_names{"failed", "passed", "stale"};

// Every edit makes a new revision, and few are ever seen again.
constexpr int max_uncommitted_outcomes = 50;

void write_outcome(Database& database, const std::string& hash, ReplayResult result,
                   const Revision& revision) {
  // It must count as the latest, even where a merged outcome came from a clock that runs ahead.
  Query latest(database, "SELECT max(last_seen) FROM outcomes WHERE hash = ? AND commit_hash = ?");
  latest.with(hash, revision.commit).next();
  const Timestamp now = std::max(timestamp_now(), std::min(latest.integer(), INT64_MAX - 1) + 1);
  Query(database,
        "INSERT INTO outcomes SELECT hash, ?2, ?3, ?4, ?5, ?6, ?6 FROM failures WHERE hash = ?1 "
        "ON CONFLICT DO UPDATE SET last_seen = ?6")
      .with(hash, revision, std::string(result_names.at(static_cast<std::size_t>(result))), now)
      .run();
  if (revision.changes.empty()) return;
  Query(database,
        "DELETE FROM outcomes WHERE hash = ?1 AND changes != '' "
        "AND first_seen > (SELECT min(first_seen) FROM outcomes WHERE hash = ?1 AND result = 'failed') "
        "AND last_seen <= (SELECT last_seen FROM outcomes WHERE hash = ?1 AND changes != '' "
        "                  ORDER BY last_seen DESC LIMIT 1 OFFSET ?2)")
      .with(hash, max_uncommitted_outcomes)
      .run();
}

// A row that would not load again would make the whole table unreadable.
std::string loadable_text(const Json& input) {
  std::string text = input.compact();
  try {
    Json::parse(text);
  } catch (const Error& error) {
    throw Error(concat("this input cannot be stored: ", error.what(), "; bound its generator"));
  }
  return text;
}

struct SavedInput {
  StoredFailure failure;
  std::string shrunk_to;
};

using SavedInputs = std::map<std::string, SavedInput>;  // By hash.

SavedInputs read_inputs(Database& database, Query& rows) {
  Query first_failure(database,
                      "SELECT commit_hash, changes, branch, first_seen FROM outcomes "
                      "WHERE hash = ? AND result = 'failed' ORDER BY first_seen LIMIT 1");
  SavedInputs inputs;
  while (rows.next()) {
    SavedInput saved;
    StoredFailure& failure = saved.failure;
    failure.hash = rows.text();
    failure.found_at = rows.integer();
    saved.shrunk_to = rows.text();
    failure.key = rows.key();
    for (std::string* field : {&failure.kind, &failure.message, &failure.location, &failure.identity,
                               &failure.stack, &failure.output}) {
      *field = rows.text();
    }
    failure.events = rows.texts();
    failure.input = rows.json();
    failure.tree = rows.text();
    if (first_failure.with(failure.hash).next()) {
      failure.found_in = first_failure.revision();
      failure.found_at = first_failure.integer();
    }
    inputs[failure.hash] = std::move(saved);
  }
  return inputs;
}

// An input whose links run in a circle stands for itself, and so is not lost.
std::string simplest_hash(const SavedInputs& inputs, const std::string& hash) {
  std::set<std::string> visited;
  for (const SavedInput* at = &inputs.at(hash); visited.insert(at->failure.hash).second;) {
    const auto next = inputs.find(at->shrunk_to);
    if (next == inputs.end() || next->second.failure.key != at->failure.key) return at->failure.hash;
    at = &next->second;
  }
  return hash;
}

bool found_earlier(const StoredFailure& a, const StoredFailure& b) {
  return std::tie(a.found_at, a.hash) < std::tie(b.found_at, b.hash);
}

std::vector<StoredFailure> read_failures(Database& database, Query& rows) {
  SavedInputs inputs = read_inputs(database, rows);
  std::map<std::string, std::vector<StoredFailure*>> groups;
  for (auto& [hash, saved] : inputs) groups[simplest_hash(inputs, hash)].push_back(&saved.failure);

  std::vector<StoredFailure> failures;
  for (auto& [hash, group] : groups) {
    std::sort(group.begin(), group.end(), [](const auto* a, const auto* b) { return found_earlier(*a, *b); });
    StoredFailure& failure = inputs.at(hash).failure;
    failure.found_in = group.front()->found_in;
    failure.found_at = group.front()->found_at;
    for (StoredFailure* member : group) {
      if (member == &failure) continue;
      if (!failure.unshrunk) failure.unshrunk = std::move(member->input);
      failure.aliases.push_back(member->hash);
    }
    failures.push_back(std::move(failure));
  }
  std::sort(failures.begin(), failures.end(), found_earlier);
  return failures;
}

// A flaky failure often passes on the very code that has its bug.
void drop_lucky_passes(std::vector<ReplayOutcome>& outcomes) {
  std::set<std::string> failing;
  const auto code_of = [](const ReplayOutcome& outcome) {
    return outcome.revision.commit + outcome.revision.changes;
  };
  for (const ReplayOutcome& outcome : outcomes) {
    if (outcome.result == ReplayResult::failed) failing.insert(code_of(outcome));
  }
  std::erase_if(outcomes, [&](const ReplayOutcome& outcome) {
    return outcome.result == ReplayResult::passed && failing.contains(code_of(outcome));
  });
}

// It sorts indices, since a failure may have thousands of outcomes and they are dear to move.
std::vector<ReplayOutcome> oldest_first(std::vector<ReplayOutcome> outcomes) {
  std::vector<std::pair<Timestamp, std::size_t>> order;
  for (const ReplayOutcome& outcome : outcomes) order.emplace_back(outcome.last_seen, order.size());
  std::ranges::sort(order);
  std::vector<ReplayOutcome> sorted;
  sorted.reserve(outcomes.size());
  for (const auto& [time, index] : order) sorted.push_back(std::move(outcomes[index]));
  return sorted;
}

}  // namespace

std::vector<std::string> StoredFailure::hashes() const {
  std::vector<std::string> all = aliases;
  all.push_back(hash);
  return all;
}

std::string FailureTable::save(const FailureRecord& failure, const Revision& revision) {
  return save_shrunk("", failure, revision);
}

std::string FailureTable::save_shrunk(const std::string& earlier_hash, const FailureRecord& failure,
                                      const Revision& revision) {
  std::string hash = failure_hash(failure.key.target, failure.key.property, failure.input);
  const std::string input = loadable_text(failure.input);
  Transaction transaction(database_, Transaction::Mode::durable_write);
  const Timestamp now = timestamp_now();
  Query(database_, "UPDATE failures SET shrunk_to = ?, saved_at = ? WHERE hash = ?")
      .with(hash, now, earlier_hash)
      .run();
  // It fails now, so it stands for itself again even if it was once shrunk: the simpler input may be fixed.
  Query(database_,
        "REPLACE INTO failures VALUES (?1, ?2, '', ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, "
        "coalesce(nullif(?13, x''), (SELECT tree FROM failures WHERE hash = ?1), x''))")
      .with(hash, now, failure.key, failure.kind, failure.message, failure.location, failure.identity,
            failure.stack, failure.output, failure.events, input, Blob{failure.tree})
      .run();
  write_outcome(database_, hash, ReplayResult::failed, revision);
  transaction.commit();
  return hash;
}

void FailureTable::record_outcome(const std::string& hash, ReplayResult result, const Revision& revision) {
  Transaction transaction(database_);
  write_outcome(database_, hash, result, revision);
  transaction.commit();
}

std::vector<ReplayOutcome> FailureTable::outcomes(const StoredFailure& failure) const {
  Query rows(
      database_,
      "SELECT commit_hash, changes, branch, result, first_seen, last_seen FROM outcomes WHERE hash = ?");
  std::vector<ReplayOutcome> outcomes;
  for (const std::string& hash : failure.hashes()) {
    for (rows.with(hash); rows.next();) {
      Revision revision = rows.revision();
      const auto* const name = std::find(result_names.begin(), result_names.end(), rows.text());
      if (name == result_names.end()) database_.refuse_as_damaged("an outcome is of no known kind");
      outcomes.push_back({std::move(revision), static_cast<ReplayResult>(name - result_names.begin()),
                          rows.integer(), rows.integer()});
    }
  }
  if (failure.kind == "flaky") drop_lucky_passes(outcomes);
  return oldest_first(std::move(outcomes));
}

std::vector<StoredFailure> FailureTable::all() const {
  Query rows(database_, "SELECT * FROM failures");
  return read_failures(database_, rows);
}

std::vector<StoredFailure> FailureTable::of(const PropertyKey& key) const {
  Query rows(database_, "SELECT * FROM failures WHERE target = ? AND property = ?");
  return read_failures(database_, rows.with(key));
}

StoredFailure FailureTable::find(std::string_view id) const {
  const auto has_prefix = [&](const std::string& hash) {
    return !id.empty() && equal_ignoring_case(hash.substr(0, id.size()), id);
  };
  std::vector<StoredFailure> matches;
  std::string candidates;
  for (StoredFailure& failure : all()) {
    const std::vector<std::string> hashes = failure.hashes();
    const auto match = std::find_if(hashes.rbegin(), hashes.rend(), has_prefix);
    if (match == hashes.rend()) continue;
    candidates += concat("\n  ", *match, "  ", failure.key.target, '.', failure.key.property);
    matches.push_back(std::move(failure));
  }
  if (matches.empty()) {
    throw Error(concat("no failure has the ID \"", excerpt(id), "\" in ", printable(database_.path()),
                       "; `coppice list` shows the IDs"));
  }
  if (matches.size() > 1) {
    throw Error(
        concat("the ID \"", id, "\" is ambiguous; give more of one of these:", printable(candidates)));
  }
  return std::move(matches.front());
}

void FailureTable::forget(const StoredFailure& failure) {
  Transaction transaction(database_);
  for (const char* sql : {"DELETE FROM failures WHERE hash = ?", "DELETE FROM outcomes WHERE hash = ?",
                          "DELETE FROM traces WHERE origin = ?"}) {
    Query erase(database_, sql);
    for (const std::string& hash : failure.hashes()) erase.with(hash).run();
  }
  transaction.commit();
}

}  // namespace coppice::detail
