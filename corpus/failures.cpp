// Saves failing inputs, and gathers those that shrinking has linked into one failure.
#include "corpus/failures.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <charconv>
#include "base/error.hpp"
#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "corpus/database.hpp"

namespace coppice::detail {
namespace {

// Every edit makes a new revision, and few are ever seen again.
constexpr int max_uncommitted_outcomes = 50;

// The database tells only three verdicts apart.
std::string result_name(Verdict verdict) {
  return verdict == Verdict::failed ? "failed" : verdict == Verdict::passed ? "passed" : "stale";
}

// Of "file:line", or of a module's name alone.
void read_place(std::string_view place, std::string& file, int& line) {
  const std::size_t colon = place.rfind(':');
  const char* end = place.data() + place.size();
  const bool has_line =
      colon != std::string_view::npos && std::from_chars(&place[colon] + 1, end, line).ptr == end;
  file = has_line ? place.substr(0, colon) : place;
}

constexpr std::string_view frame_separator = " at ";

std::string stack_text(const std::vector<Frame>& stack) {
  std::string text;
  for (const Frame& frame : stack)
    text += concat(frame.function, frame_separator, frame.file, frame.line > 0 ? concat(':', frame.line) : "",
                   '\n');
  return text;
}

std::vector<Frame> read_stack(std::string_view text) {
  std::vector<Frame> stack;
  for (const std::string_view line : lines_of(text)) {
    const std::size_t separator = line.rfind(frame_separator);
    if (separator == std::string_view::npos) continue;
    Frame& frame = stack.emplace_back(Frame{std::string(line.substr(0, separator)), {}});
    read_place(line.substr(separator + frame_separator.size()), frame.file, frame.line);
  }
  return stack;
}

void write_outcome(Database& database, const std::string& hash, Verdict result, const Revision& revision,
                   const Build& build) {
  // It must count as the latest, even where a merged outcome came from a clock that runs ahead.
  Query latest(database, "SELECT max(last_seen) FROM outcomes WHERE hash = ? AND commit_hash = ?");
  latest.with(hash, revision.commit).next();
  const Timestamp now = std::max(timestamp_now(), std::min(latest.integer(), INT64_MAX - 1) + 1);
  Query(database,
        "INSERT INTO outcomes SELECT hash, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?8 FROM failures WHERE hash = ?1 "
        "ON CONFLICT DO UPDATE SET last_seen = ?8")
      .with(hash, revision, result_name(result), build, now)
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
  Failure failure;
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
    Failure& failure = saved.failure;
    failure.hash = rows.text();
    failure.found_at = rows.integer();
    saved.shrunk_to = rows.text();
    failure.key = rows.key();
    failure.kind = rows.text();
    failure.message = rows.text();
    read_place(rows.text(), failure.file, failure.line);
    failure.identity = rows.text();
    failure.stack = read_stack(rows.text());
    failure.output = rows.text();
    failure.events = rows.texts();
    failure.input = rows.json();
    failure.tree = rows.text();
    failure.executions_to_appear = rows.count();
    failure.unlike_known = rows.text();
    failure.renamed_to = rows.text();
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

bool found_earlier(const Failure& a, const Failure& b) {
  return std::tie(a.found_at, a.hash) < std::tie(b.found_at, b.hash);
}

std::vector<Failure> read_failures(Database& database, Query& rows) {
  SavedInputs inputs = read_inputs(database, rows);
  std::map<std::string, std::vector<Failure*>> groups;
  for (auto& [hash, saved] : inputs) groups[simplest_hash(inputs, hash)].push_back(&saved.failure);

  std::vector<Failure> failures;
  for (auto& [hash, group] : groups) {
    std::sort(group.begin(), group.end(), [](const auto* a, const auto* b) { return found_earlier(*a, *b); });
    Failure& failure = inputs.at(hash).failure;
    failure.found_in = group.front()->found_in;
    failure.found_at = group.front()->found_at;
    for (Failure* member : group) {
      if (member == &failure) continue;
      if (!failure.unshrunk) failure.unshrunk = std::move(member->input);
      failure.aliases.push_back(member->hash);
    }
    failures.push_back(std::move(failure));
  }
  std::sort(failures.begin(), failures.end(), found_earlier);
  return failures;
}

const Failure* copy_of(const Failure& renamed, const std::vector<Failure>& failures) {
  if (renamed.renamed_to.empty()) return nullptr;
  const auto found = std::ranges::find_if(failures, [&](const Failure& other) {
    return std::ranges::count(other.hashes(), renamed.renamed_to) > 0;
  });
  return found != failures.end() && &*found != &renamed ? &*found : nullptr;
}

// A pass says nothing of a bug that only another kind of build has shown, or that another build still shows
// at the same source. And a flaky failure often passes on the very code that has its bug.
void drop_weak_passes(std::vector<ReplayOutcome>& outcomes, bool is_flaky) {
  const auto source_of = [](const ReplayOutcome& outcome) {
    return outcome.revision.commit + outcome.revision.changes;
  };
  std::set<std::string> failing_kinds;
  std::map<std::string, std::set<std::string>> failing_builds;  // By source.
  for (const ReplayOutcome& outcome : outcomes) {
    const std::string build = outcome.build.kind + outcome.build.tree;
    if (outcome.result == Verdict::failed) {
      failing_kinds.insert(outcome.build.kind);
      if (is_flaky || !outcome.build.tree.empty()) failing_builds[source_of(outcome)].insert(build);
    } else if (outcome.result == Verdict::passed && !is_flaky) {
      failing_builds[source_of(outcome)].erase(build);
    }
  }
  // Release 1.0 did not record the kind, so its failures go by any.
  const bool any_kind_counts = failing_kinds.size() == failing_kinds.count("");
  std::erase_if(outcomes, [&](const ReplayOutcome& outcome) {
    if (outcome.result != Verdict::passed) return false;
    const std::set<std::string>& failing = failing_builds[source_of(outcome)];
    const bool is_of_a_kind =
        any_kind_counts || outcome.build.kind.empty() || failing_kinds.contains(outcome.build.kind);
    return !is_of_a_kind ||
           failing.size() > (is_flaky ? 0 : failing.count(outcome.build.kind + outcome.build.tree));
  });
}

// It stands for itself again even if it was once shrunk: the simpler input may be fixed.
std::string write_input(Database& database, const Failure& failure) {
  std::string hash = failure_hash(failure.key.target, failure.key.property, failure.input);
  Query(database,
        "REPLACE INTO failures VALUES (?1, ?2, '', ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, "
        "coalesce(nullif(?13, x''), (SELECT tree FROM failures WHERE hash = ?1), x''), ?14, ?15, '')")
      .with(hash, timestamp_now(), failure.key, failure.kind, failure.message, failure.location(),
            failure.identity, stack_text(failure.stack), failure.output, failure.events,
            loadable_text(failure.input), Blob{failure.tree}, failure.executions_to_appear,
            failure.unlike_known)
      .run();
  return hash;
}

void link_input(Database& database, const char* column, const std::string& from, const std::string& to) {
  Query(database,
        concat("UPDATE failures SET ", column, " = ?1, saved_at = ?2 WHERE hash = ?3 AND hash != ?1"))
      .with(to, timestamp_now(), from)
      .run();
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

std::string FailureTable::save(const Failure& failure, const Revision& revision, const Build& build) {
  return save_shrunk("", failure, revision, build);
}

std::string FailureTable::save_shrunk(const std::string& earlier_hash, const Failure& failure,
                                      const Revision& revision, const Build& build) {
  Transaction transaction(database_, Transaction::Mode::durable_write);
  std::string hash = write_input(database_, failure);
  link_input(database_, "shrunk_to", earlier_hash, hash);
  write_outcome(database_, hash, Verdict::failed, revision, build);
  transaction.commit();
  return hash;
}

std::string FailureTable::rename(const Failure& failure, const PropertyKey& key,
                                 const std::vector<Rename>& renames) {
  Transaction transaction(database_, Transaction::Mode::durable_write);
  const auto write_renamed = [&](const Json& input) {
    Failure copy = failure;
    copy.key = key;
    copy.input = input;
    for (const Rename& rename : renames) copy.input = rename.applied_to(copy.input);
    return write_input(database_, copy);
  };
  const std::string unshrunk = failure.unshrunk && key != failure.key ? write_renamed(*failure.unshrunk) : "";
  std::string hash = write_renamed(failure.input);
  link_input(database_, "shrunk_to", unshrunk, hash);
  link_input(database_, key == failure.key ? "shrunk_to" : "renamed_to", failure.hash, hash);
  for (const std::string& earlier : key != failure.key ? failure.hashes() : std::vector<std::string>()) {
    Query(database_,
          "INSERT OR IGNORE INTO outcomes SELECT ?, commit_hash, changes, branch, result, build_kind, '', "
          "first_seen, last_seen FROM outcomes WHERE hash = ?")
        .with(hash, earlier)
        .run();
    Query(database_,
          "INSERT OR IGNORE INTO traces SELECT ?, ?, ?, confirmed, saved_at, frames FROM traces WHERE origin "
          "= ?")
        .with(key, hash, earlier)
        .run();
  }
  transaction.commit();
  return hash;
}

void FailureTable::record_outcome(const std::string& hash, Verdict result, const Revision& revision,
                                  const Build& build) {
  Transaction transaction(database_);
  write_outcome(database_, hash, result, revision, build);
  transaction.commit();
}

std::vector<ReplayOutcome> FailureTable::outcomes(const Failure& failure) const {
  Query rows(database_,
             "SELECT commit_hash, changes, branch, result, first_seen, last_seen, build_kind, build_tree "
             "FROM outcomes WHERE hash = ?");
  std::vector<ReplayOutcome> outcomes;
  for (const std::string& hash : failure.hashes()) {
    for (rows.with(hash); rows.next();) {
      Revision revision = rows.revision();
      const std::string name = rows.text();
      const Verdict result = name == "failed"   ? Verdict::failed
                             : name == "passed" ? Verdict::passed
                                                : Verdict::stale;
      if (name != result_name(result)) database_.refuse_as_damaged("an outcome is of no known kind");
      outcomes.push_back({std::move(revision), result, rows.integer(), rows.integer(), rows.build()});
    }
  }
  outcomes = oldest_first(std::move(outcomes));
  // On the same commit, a hang passes only by a looser limit or a quicker machine.
  const bool is_of_a_limit =
      (failure.kind == "timeout" || failure.kind == "memory") && !failure.found_in.commit.empty();
  drop_weak_passes(outcomes, failure.is_flaky() || is_of_a_limit);
  return outcomes;
}

std::vector<PropertyKey> FailureTable::keys() const {
  std::vector<PropertyKey> keys;
  for (Query rows(database_, "SELECT DISTINCT target, property FROM failures"); rows.next();)
    keys.push_back(rows.key());
  return keys;
}

std::vector<Failure> FailureTable::all() const {
  Query rows(database_, "SELECT * FROM failures");
  const std::vector<Failure> stored = read_failures(database_, rows);
  std::vector<Failure> latest;
  std::ranges::copy_if(stored, std::back_inserter(latest), [&](const Failure& failure) {
    const Failure* copy = copy_of(failure, stored);
    return copy == nullptr || copy->renamed_to == failure.hash;
  });
  return latest;
}

std::vector<Failure> FailureTable::of(const PropertyKey& key) const {
  Query rows(database_, "SELECT * FROM failures WHERE target = ? AND property = ?");
  return read_failures(database_, rows.with(key));
}

Failure FailureTable::find(std::string_view id) const {
  const auto has_prefix = [&](const std::string& hash) {
    return !id.empty() && equal_ignoring_case(hash.substr(0, id.size()), id);
  };
  std::vector<Failure> matches;
  std::string candidates;
  Query rows(database_, "SELECT * FROM failures");
  const std::vector<Failure> stored = read_failures(database_, rows);
  for (const Failure& failure : stored) {
    const std::vector<std::string> hashes = failure.hashes();
    const auto match = std::find_if(hashes.rbegin(), hashes.rend(), has_prefix);
    if (match == hashes.rend()) continue;
    candidates += concat("\n  ", *match, "  ", failure.key.target, '.', failure.key.property);
    const Failure* latest = &failure;
    for (std::size_t hops = 0; hops < stored.size() && copy_of(*latest, stored) != nullptr; ++hops)
      latest = copy_of(*latest, stored);
    matches.push_back(*latest);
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

void FailureTable::forget(const Failure& failure) {
  Transaction transaction(database_);
  for (const char* sql : {"DELETE FROM failures WHERE hash = ?", "DELETE FROM outcomes WHERE hash = ?",
                          "DELETE FROM traces WHERE origin = ?"}) {
    Query erase(database_, sql);
    for (const std::string& hash : failure.hashes()) erase.with(hash).run();
  }
  transaction.commit();
  for (const Failure& earlier : all()) {
    if (std::ranges::count(failure.hashes(), earlier.renamed_to) > 0) forget(earlier);
  }
}

}  // namespace coppice::detail
