// Store::write_share and Store::add_share. Both directions pass through one filter, so a remote is trusted
// with no more than a push would have sent.
#include "corpus/sharing.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "corpus/database.hpp"
#include "corpus/store.hpp"

namespace coppice::detail {
namespace {

struct SharedTable {
  Share share;
  const char* name;
  const char* key;        // A row is news when no other has these.
  const char* condition;  // On the rows that travel. A time after `tomorrow` would outrank all that follow.
};

// No other table travels. Nor does a pass, so that only a replay here can mark a failure fixed.
constexpr SharedTable shared_tables[] = {
    {Share::corpus, "entries", "target || ' ' || property || ' ' || hash", "useful > 0"},
    {Share::corpus, "keyframes",
     "target || ' ' || property || ' ' || commit_hash || build_kind || length(frames)",
     "changes = '' AND used_at < tomorrow"},
    {Share::corpus, "traces", "origin || frames", "confirmed"},
    {Share::corpus, "costs", "target || ' ' || property || ' ' || recorded_at || frames",
     "seconds BETWEEN 0 AND 1e9 AND executions >= 0 AND recorded_at < tomorrow"},
    {Share::failures, "failures", "hash || shrunk_to", "true"},
    {Share::failures, "traces", "origin || frames", "NOT confirmed"},
    {Share::failures, "outcomes", "hash || commit_hash || changes || branch",
     "result = 'failed' AND last_seen < tomorrow AND hash IN (SELECT hash FROM failures)"},
};

constexpr Timestamp microseconds_a_day = 86'400'000'000;

// An input that is redundant for one build or branch may be all that reaches some code in another, whose
// pushes then keep it fresh.
constexpr int days_before_dropping = 14;

// Of each property. Too few to push out the records that a clone has made itself.
constexpr std::size_t max_shared_keyframe_records = KeyframeTable::max_records / 3;
constexpr const char* keyframe_window =
    "PARTITION BY target, property ORDER BY used_at DESC, commit_hash, branch, build_kind";

// Of each group, deletes the rows whose `measure` over `window` exceeds `bound`.
void drop_beyond(Database& database, const char* table, const char* measure, const char* window,
                 std::size_t bound) {
  database.execute(concat("DELETE FROM ", table, " WHERE rowid IN (SELECT id FROM (SELECT rowid AS id, ",
                          measure, " OVER (", window, ") AS total FROM ", table, ") WHERE total > ", bound,
                          ')'));
}

void keep_only(Share share, Database& database) {
  const Timestamp now = timestamp_now();
  std::vector<std::string> names;
  for (Query tables(database, "SELECT name FROM sqlite_schema WHERE type = 'table'"); tables.next();)
    names.push_back(tables.text());
  for (const std::string& name : names) {
    const char* condition = "false";
    for (const SharedTable& table : shared_tables) {
      if (table.share == share && table.name == name) condition = table.condition;
    }
    database.execute(concat("DELETE FROM ", name, " WHERE NOT (SELECT ", condition, " FROM (SELECT ",
                            now + microseconds_a_day, " AS tomorrow))"));
  }
  // Features mean nothing to another build, and false ones would have `gc` drop good inputs.
  database.execute(concat("UPDATE entries SET features = x'', build = '', size = length(tree), ",
                          "useful = min(useful, 2), used_at = min(used_at, ", now, ')'));
  drop_beyond(database, "costs", "row_number()",
              "PARTITION BY target, property ORDER BY recorded_at DESC, frames", 200);
  drop_beyond(database, "keyframes", "row_number()", keyframe_window, max_shared_keyframe_records);
  database.execute(
      "DELETE FROM outcomes AS this WHERE first_seen > (SELECT min(first_seen) FROM outcomes WHERE hash = "
      "this.hash) AND last_seen <= (SELECT last_seen FROM outcomes WHERE hash = this.hash ORDER BY last_seen "
      "DESC LIMIT 1 OFFSET 20)");
}

std::vector<std::string> keys_in(Database& database) {
  std::vector<std::string> keys;
  for (const SharedTable& table : shared_tables) {
    for (Query rows(database, concat("SELECT ", table.key, " FROM ", table.name, " ORDER BY 1"));
         rows.next();)
      keys.push_back(rows.text());
  }
  return keys;
}

// What `own`, a copy of this clone's database, knows to be wrong to send or out of date in `theirs`.
void withdraw(Database& own, const std::string& theirs) {
  Query(own, "ATTACH ? AS theirs").with(theirs).run();
  Query(own,
        "DELETE FROM theirs.entries WHERE used_at < ? AND (target, property, hash) IN "
        "(SELECT target, property, hash FROM main.entries WHERE useful = 0)")
      .with(timestamp_now() - days_before_dropping * microseconds_a_day)
      .run();
  own.execute(
      "DELETE FROM main.entries WHERE (target, property, tree) IN (SELECT target, property, tree FROM "
      "main.failures)");
  // Since passes do not travel, these would make a failure that was fixed look known on its branch for ever.
  for (const char* side : {"theirs", "main"}) {
    own.execute(concat(
        "DELETE FROM ", side,
        ".outcomes AS this WHERE result = 'failed' AND EXISTS (SELECT 1 FROM main.outcomes WHERE "
        "hash = this.hash AND branch = this.branch AND result = 'passed' AND last_seen > this.last_seen)"));
  }
  own.execute("DETACH theirs");
}

std::size_t bytes_in_use(Database& database) {
  Query pages(database, "PRAGMA page_count"), free(database, "PRAGMA freelist_count"),
      size(database, "PRAGMA page_size");
  for (Query* query : {&pages, &free, &size}) query->next();
  return (pages.count() - free.count()) * size.count();
}

// The largest corpora give way first, each by its least useful inputs.
void fit(Database& database, std::size_t max_bytes) {
  for (std::size_t each = max_bytes; bytes_in_use(database) > max_bytes; each = each * 7 / 8) {
    if (each == 0) {
      throw Error(
          concat("there is more to share than the limit of ", format_size(max_bytes),
                 "; `coppice forget` the failures that are no longer needed, and delete the remote's ref"));
    }
    drop_beyond(database, "entries", "sum(size + 100)",
                "PARTITION BY target, property ORDER BY useful DESC, used_at DESC, size, hash", each);
    drop_beyond(database, "keyframes", "sum(length(witnesses) + length(frames) + 100)", keyframe_window,
                each);
  }
}

}  // namespace

TransferFolder::TransferFolder()
    : path_(std::filesystem::absolute(std::filesystem::temp_directory_path()) / "coppice-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr)
    throw Error(concat("cannot make ", printable(path_), ": ", std::strerror(errno), "; set TMPDIR"));
}

TransferFolder::~TransferFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void Store::take_share(Share share, const std::string& path) {
  merge(path);
  keep_only(share, *database_);
}

bool Store::write_share(Share share, const Store& theirs, const std::string& path,
                        std::size_t max_bytes) const {
  const TransferFolder folder;
  export_to(folder / "own.db");
  theirs.export_to(folder / "shared.db");
  const Store own(folder / "own.db");
  withdraw(*own.database_, folder / "shared.db");
  keep_only(share, *own.database_);

  Store shared(folder / "shared.db");
  shared.take_share(share, own.path());
  shared.database_->execute("VACUUM");
  fit(*shared.database_, max_bytes);
  if (keys_in(*shared.database_) == keys_in(*theirs.database_)) return false;
  shared.export_to(path);
  return true;
}

void Store::add_share(const Store& theirs) {
  const TransferFolder folder;
  theirs.export_to(folder / "shared.db");
  Store shared(folder / "shared.db");
  // Until a run has tried them they rank below every useful input here, so they can evict none.
  shared.database_->execute("UPDATE entries SET used_at = useful, useful = 1");

  // Another kind of build that failed would make a pass in that kind count as a fix of our own failure.
  Query forget_build(*shared.database_,
                     "UPDATE OR REPLACE outcomes SET build_kind = '', build_tree = '' WHERE hash IN "
                     "(SELECT hash FROM failures WHERE ?1 IN (hash, shrunk_to))");
  for (Query ours(*database_, "SELECT hash FROM failures"); ours.next();)
    forget_build.with(ours.text()).run();

  Transaction transaction(*database_, Transaction::Mode::durable_write);
  copy_rows(shared, Conflict::keep_ours);
  transaction.commit();
}

}  // namespace coppice::detail
