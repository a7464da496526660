// The database, on real files: what it keeps, how it merges, and what it does when things go wrong.
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <functional>
#include <random>
#include <set>

#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "corpus/database.hpp"
#include "corpus/schema.hpp"
#include "samples.hpp"
#include "support/check_error.hpp"

using namespace coppice::detail;
using namespace std::string_literals;
using coppice::test::ScratchDir;

namespace {

struct StoreFile {
  ScratchDir scratch;
  std::string path = scratch.path("odd ?#%20 name/corpus.db");

  std::string bytes() const { return coppice::test::read_file(path); }
  void alter(const std::string& sql) const { Database(path, Database::Access::read_write).execute(sql); }
};

std::vector<std::string> all_rows(const std::string& path) {
  Database database(path, Database::Access::read_only);
  std::vector<std::string> rows;
  for (const MergeRule& rule : merge_rules()) {
    for (Query query(database, rule.select); query.next();) {
      rows.emplace_back();
      for (auto n = std::count(rule.insert.begin(), rule.insert.end(), '?'); n > 0; --n) {
        rows.back() += query.text() + '|';
      }
    }
  }
  std::sort(rows.begin(), rows.end());
  return rows;
}

std::string trees_of(const Store& store) {
  std::vector<std::string> trees;
  for (const CorpusEntry& entry : store.entries().best(sample_key, 100)) trees.push_back(entry.tree);
  return join(trees, " ");
}

pid_t start_child(const std::function<bool()>& work) {
  const pid_t child = fork();
  if (child != 0) return child;
  try {
    _exit(work() ? 0 : 1);
  } catch (const std::exception& error) {
    dprintf(STDERR_FILENO, "%s\n", error.what());
    _exit(2);
  }
}

int status_of(pid_t child) {
  int status = -1;
  waitpid(child, &status, 0);
  return status;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(store, StoreFile)

BOOST_AUTO_TEST_CASE(a_shrunk_failure_is_one_entry_with_every_id) {
  Failure minimal = failure_with(1);
  static_cast<Symptoms&>(minimal) = {
      "crash", "'); DROP TABLE failures;--", "a.cpp", 3, "crash in f", {{"f", "a.cpp", 3}}, "out\0\xFF"s,
      {},      {"elected", "cut off"}};
  minimal.tree = "\0\xFF"s;
  const Revision revision{"ab", "cd", "topic"};
  std::vector<std::string> hashes;
  {
    const Store store(path);
    for (const int unshrunk : {100, 200}) {
      hashes.push_back(
          store.failures().save(failure_with(unshrunk), unshrunk == 100 ? revision : Revision{}));
      hashes.push_back(store.failures().save_shrunk(hashes.back(), minimal, {}));
    }
  }
  const Store store(path);
  BOOST_REQUIRE(store.failures().of(sample_key).size() == 1);
  BOOST_TEST(store.failures().of({"codec", "other"}).empty());
  for (const std::string& hash : hashes) BOOST_TEST(store.failures().find(short_id(hash)).hash == hashes[1]);
  const Failure failure = store.failures().find(hashes[0]);
  BOOST_CHECK(failure.unshrunk == failure_with(100).input && failure.input == minimal.input);
  BOOST_CHECK(failure.found_in == revision && failure.events == minimal.events);
  BOOST_TEST(concat(failure.kind, failure.message, failure.location(), failure.identity, failure.tree,
                    describe_stack(failure.stack), failure.output) ==
             concat(minimal.kind, minimal.message, minimal.location(), minimal.identity, minimal.tree,
                    describe_stack(minimal.stack), minimal.output));

  store.traces().save(sample_key, {hashes[0], {"elected"}, false});
  store.failures().forget(failure);
  store.failures().record_outcome(failure.hash, Verdict::passed, revision);
  BOOST_TEST(all_rows(path).empty());
}

BOOST_AUTO_TEST_CASE(a_flaky_failure_passes_only_on_other_code) {
  const Store store = Store::in_memory();
  Failure flaky = failure_with(1);
  flaky.kind = "flaky";
  const std::string hash = store.failures().save(flaky, {"aa", "", "main"});
  const auto passes_on = [&](const Revision& revision) {
    store.failures().record_outcome(hash, Verdict::passed, revision);
    return store.failures().outcomes(store.failures().find(hash)).back().result == Verdict::passed;
  };
  BOOST_TEST(!passes_on({"aa", "", "main"}));
  BOOST_TEST(passes_on({"aa", "edited", "main"}));
}

BOOST_AUTO_TEST_CASE(a_pass_counts_only_in_the_kind_of_build_that_failed) {
  const Store store = Store::in_memory();
  const Build release{"Release GNU", "1"};
  const std::string hash = store.failures().save(failure_with(1), {"aa", "", "main"}, release);
  const auto passes_in = [&](const char* commit, const Build& build) {
    store.failures().record_outcome(hash, Verdict::passed, {commit, "", "main"}, build);
    return store.failures().outcomes(store.failures().find(hash)).back().result == Verdict::passed;
  };
  BOOST_TEST(!passes_in("aa", {"Debug GNU", "2"}));
  BOOST_TEST(!passes_in("aa", {release.kind, "3"}));
  BOOST_TEST(!passes_in("bb", {"Debug GNU", "2"}));
  BOOST_TEST(passes_in("bb", {release.kind, "3"}));
}

BOOST_AUTO_TEST_CASE(an_id_must_name_one_failure) {
  const Store store = Store::in_memory();
  std::set<char> first_digits;
  std::string hash;
  for (int n = 0; hash.empty() || first_digits.insert(hash[0]).second; ++n)
    hash = store.failures().save(failure_with(n), {});
  CHECK_ERROR(store.failures().find(hash.substr(0, 1)), hash + "  codec.roundtrip");
  for (const char* id : {"", "%", "xyz"}) CHECK_ERROR(store.failures().find(id), "no failure has the ID");
}

BOOST_AUTO_TEST_CASE(circular_links_hide_no_input) {
  Store(path).failures().save(failure_with(1), {});
  Store(path).failures().save(failure_with(2), {});
  alter(
      "UPDATE failures SET shrunk_to = (SELECT hash FROM failures other WHERE other.hash != failures.hash)");
  BOOST_TEST(Store(path).failures().all().size() == 2U);
}

BOOST_AUTO_TEST_CASE(runs_and_uncommitted_outcomes_are_bounded) {
  const Store store = Store::in_memory();
  for (std::size_t n = 0; n < RunTable::max_runs + 5; ++n) store.runs().record(run_with(n));
  const std::vector<RunRecord> runs = store.runs().recent(sample_key, SIZE_MAX);
  BOOST_TEST(runs.size() == RunTable::max_runs);
  BOOST_TEST(runs.back().executions == 5U);

  const std::string hash = store.failures().save(failure_with(1), {"aa", "first", ""});
  for (int n = 0; n < 80; ++n) store.failures().record_outcome(hash, Verdict::passed, {"aa", concat(n), ""});
  const Failure failure = store.failures().find(hash);
  BOOST_TEST(store.failures().outcomes(failure).size() == 51U);
  BOOST_TEST(failure.found_in.changes == "first");
}

BOOST_AUTO_TEST_CASE(entries_are_ranked_and_bounded) {
  const Store store(path, {.entries = 3, .bytes = 100});
  store.entries().update(sample_key,
                         {{"long", {}, "b1"}, {"a", {7}, "b1"}, {"a", {}, "b1"}, {"bb", {}, "b1"}});
  BOOST_TEST(trees_of(store) == "a bb long");
  store.entries().update(sample_key, {{"long", {1, UINT32_MAX}, "b2"}, {"c", {1, 2, 3}, "b2"}}, {"a"});
  BOOST_TEST(trees_of(store) == "long c bb");
  const CorpusEntry best = store.entries().best(sample_key, 1).at(0);
  BOOST_CHECK(best.build == "b2" && (best.features == std::vector<std::uint32_t>{1, UINT32_MAX}));
  store.entries().update(sample_key, {{std::string(85, 'x'), {}, "b2"}, {std::string(101, 'y'), {}, "b2"}});
  BOOST_TEST(trees_of(store) == std::string(85, 'x') + " long");
  store.entries().update(sample_key, {{"reaches a point", {32}, "b2"}});
  store.entries().update(sample_key, {{"d", {33}, "b2"}});
  BOOST_TEST(store.entries().best(sample_key, 1).at(0).tree == "reaches a point");
}

BOOST_AUTO_TEST_CASE(gc_keeps_every_feature_of_every_build_and_settles) {
  Store store(path);
  std::mt19937 random(1);
  std::vector<CorpusEntry> entries{{"found without coverage", {}, "none"}};
  for (int n = 0; n < 600; ++n) {
    entries.push_back({concat("tree ", n), {}, concat("build ", n % 2)});
    for (int k = 0; k < 8; ++k) entries.back().features.push_back(random() % 150);
  }
  store.entries().update(sample_key, entries);
  store.traces().save(sample_key, {store.failures().save(failure_with(1), {}), {"a"}, false});
  const auto features = [&] {
    std::set<std::string> all;
    for (const CorpusEntry& entry : store.entries().best(sample_key, 1000)) {
      all.insert(entry.build);
      for (const std::uint32_t feature : entry.features) all.insert(concat(entry.build, ':', feature));
    }
    return all;
  };
  const auto before = features();
  BOOST_TEST(store.collect_garbage() > 500U);
  BOOST_CHECK(features() == before);
  BOOST_CHECK(store.counts().failures == 1 && store.counts().traces == 1);
  const auto rows = all_rows(path);
  BOOST_TEST(store.collect_garbage() == 0U);
  BOOST_CHECK(all_rows(path) == rows);
}

BOOST_AUTO_TEST_CASE(key_frames_are_bounded_and_keep_their_witnesses) {
  Store store(path, {.entries = 1});
  const StoredKeyframes keyframes{{7, {content_hash("witness"), 12}}};
  const KeyframeRecord base{{"ba5e", "", "main"}, "Debug"};
  store.entries().update(sample_key, {{"witness", {1}, "build"}});
  store.keyframes().save(sample_key, base, keyframes);
  store.entries().update(sample_key, {{"small", {1}, "build"}, {"larger", {1}, "build"}}, {"witness"});
  store.collect_garbage();
  BOOST_TEST(trees_of(store) == "small witness");

  for (const char* changes : {"first", "second"})
    store.keyframes().save(sample_key, {{"ba5e", changes, "main"}, "Debug"}, {});
  BOOST_TEST(store.keyframes().records(sample_key).size() == 2U);
  for (std::size_t commit = 0; commit < KeyframeTable::max_records; ++commit) {
    store.keyframes().mark_used(sample_key, base);
    store.keyframes().save(sample_key, {{concat(commit), "", "topic"}, "Debug"}, {});
  }
  BOOST_TEST(store.keyframes().records(sample_key).size() == KeyframeTable::max_records);
  BOOST_CHECK(store.keyframes().of(sample_key, base) == keyframes);

  alter("UPDATE keyframes SET witnesses = 'abc'");
  BOOST_TEST(store.keyframes().of(sample_key, base).empty());
}

BOOST_AUTO_TEST_CASE(gc_drops_what_a_later_build_found_redundant) {
  Store store = Store::in_memory();
  store.entries().update(sample_key, {{"a", {1}, "old"}, {"b", {2}, "old"}});
  store.entries().update(sample_key, {{"a", {5}, "new"}}, {"b"});
  store.collect_garbage();
  BOOST_TEST(trees_of(store) == "a");
}

BOOST_AUTO_TEST_CASE(a_confirmed_trace_stays_confirmed) {
  const Store store = Store::in_memory();
  const std::string hash = store.failures().save(failure_with(9), {});
  store.traces().save(sample_key, {hash, {"a", "b", "bug"}, false});
  store.traces().save(sample_key, {hash, {"a", "b"}, true});
  store.traces().save(sample_key, {hash, {"a", "b", "bug"}, false});
  store.failures().save_shrunk(hash, failure_with(1), {});
  const StoredTrace trace = store.traces().of_failure(store.failures().find(hash)).value();
  BOOST_TEST(trace.confirmed);
  BOOST_TEST(join(trace.frames, ",") == "a,b");
}

BOOST_AUTO_TEST_CASE(merges_commute_repeat_and_lose_no_input) {
  std::array<std::string, 3> exports;
  for (int shard = 0; shard < 3; ++shard) {
    const Store store = Store::in_memory();
    const std::string hash = store.failures().save(failure_with(100), {"aa", "", "main"});
    if (shard > 0) store.failures().save_shrunk(hash, failure_with(shard), {"aa", "", "main"});
    store.entries().update(sample_key, {{"shared", {1}, concat(shard)}, {concat("own ", shard), {2}, "b"}});
    store.traces().save(sample_key, {hash, {concat(shard)}, shard == 1});
    store.traces().record_cost(sample_key, {"a"}, {{}, 1.5, 10, true});
    store.runs().record(run_with(shard));
    store.export_to(exports.at(shard) = scratch.path(concat("export ", shard)));
  }
  const std::string first_export = coppice::test::read_file(exports[0]);
  std::set<std::vector<std::string>> results;
  do {
    const StoreFile merged;
    Store store(merged.path, {.entries = 3});
    for (int round = 0; round < 2; ++round) {
      for (const std::string& file : exports) store.merge(file);
      results.insert(all_rows(merged.path));
    }
    BOOST_CHECK((store.counts() == StoreCounts{.failures = 2, .entries = 3, .traces = 1, .runs = 3}));
    BOOST_TEST(store.traces().of(sample_key).at(0).confirmed);
  } while (std::next_permutation(exports.begin(), exports.end()));
  BOOST_TEST(results.size() == 1U);
  BOOST_CHECK(coppice::test::read_file(exports[0]) == first_export);
  BOOST_TEST(!scratch.exists("export 0-wal"));
}

BOOST_AUTO_TEST_CASE(a_doctored_database_is_not_merged) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"UPDATE failures SET input = '{}'", "does not match its ID"},
      {"UPDATE runs SET details = '{'", "does not parse"},
      {"UPDATE entries SET tree = x'00'", "does not match its hash"},
      {"PRAGMA ignore_check_constraints = 1; UPDATE runs SET commit_hash = '--help'", "malformed row"},
      {"ALTER TABLE runs RENAME TO old; CREATE VIEW runs AS SELECT * FROM old", "corrupt"},
      {"PRAGMA user_version = 3", "newer Coppice"}};
  Store store(path);
  for (const auto& test : cases) {
    const StoreFile source;
    Store(source.path).failures().save(failure_with(1), {});
    Store(source.path).runs().record(run_with(1));
    Store(source.path).entries().update(sample_key, {{"tree", {}, ""}});
    source.alter(test.first);
    CHECK_ERROR(store.merge(source.path), test.second);
  }
  CHECK_ERROR(store.merge(scratch.path("missing")), "cannot be opened");
  BOOST_TEST(!scratch.exists("missing"));
  BOOST_TEST(all_rows(path).empty());
}

BOOST_AUTO_TEST_CASE(an_export_replaces_only_an_export) {
  const Store store(path);
  store.export_to(scratch.path("out/export.db"));
  store.failures().save(failure_with(1), {});
  store.export_to(scratch.path("out/export.db"));
  BOOST_CHECK(all_rows(scratch.path("out/export.db")) == all_rows(path));
  CHECK_ERROR(store.export_to(path), "the database itself");
  CHECK_ERROR(store.export_to(scratch.write("notes.txt", "mine")), "not an export");
  BOOST_TEST(scratch.read("notes.txt") == "mine");
}

BOOST_AUTO_TEST_CASE(an_unusable_file_is_left_as_it_was) {
  const auto refused = [&](const char* reason) {
    const std::string before = bytes();
    CHECK_ERROR(Store(path).failures().save(failure_with(1), {}), reason);
    BOOST_CHECK(bytes() == before);
  };
  alter("PRAGMA user_version = 3");
  refused("newer Coppice");
  coppice::test::write_file(path, std::string(5000, 'x'));
  refused("corrupt");
  coppice::test::write_file(path, "");
  alter("PRAGMA application_id = 7");
  refused("another program");
  coppice::test::write_file(path, "");
  Store(path).failures().save(failure_with(2), {});
  coppice::test::write_file(path, bytes().substr(0, 10000));
  refused("corrupt");
}

BOOST_AUTO_TEST_CASE(a_read_only_database_is_still_read) {
  Store(path).failures().save(failure_with(1), {});
  const std::string before = bytes();
  BOOST_REQUIRE(chmod(path.c_str(), 0444) == 0);
  const Store store(path);
  BOOST_TEST(store.is_read_only());
  BOOST_TEST(store.failures().all().size() == 1U);
  CHECK_ERROR(store.runs().record(run_with(1)), "is read-only");
  store.export_to(scratch.path("export.db"));
  BOOST_TEST(Store(scratch.path("export.db")).counts().failures == 1U);
  BOOST_CHECK(bytes() == before);
  BOOST_TEST(access((path + "-wal").c_str(), F_OK) != 0);
}

BOOST_AUTO_TEST_CASE(a_write_that_finds_no_room_changes_nothing) {
  Store(path).failures().save(failure_with(1), {});
  const std::string before = bytes();
  const pid_t child = start_child([&] {
    const rlimit room{200'000, 200'000};
    if (std::signal(SIGXFSZ, SIG_IGN) == SIG_ERR || setrlimit(RLIMIT_FSIZE, &room) != 0) return false;
    Failure large = failure_with(2);
    large.output.assign(1'000'000, 'x');
    const std::string message =
        coppice::test::error_message_of([&] { Store(path).failures().save(large, {}); });
    return coppice::test::contains(message, "free space");
  });
  BOOST_TEST(status_of(child) == 0);
  BOOST_CHECK(bytes() == before);
  BOOST_TEST(Store(path).counts().failures == 1U);
}

BOOST_AUTO_TEST_CASE(a_saved_failure_outlives_a_killed_process) {
  const pid_t child = start_child([&] {
    const Store store(path);
    store.failures().save(failure_with(1), {});
    return raise(SIGKILL) == 0;
  });
  BOOST_TEST(status_of(child) == SIGKILL);
  Store merged = Store::in_memory();
  merged.merge(path);
  BOOST_TEST(merged.counts().failures == 1U);
  BOOST_TEST(Store(path).counts().failures == 1U);
}

BOOST_AUTO_TEST_CASE(sixteen_processes_create_and_write_one_database) {
  for (int round = 0; round < 5; ++round) {
    const StoreFile shared;
    std::array<int, 2> gate{};
    BOOST_REQUIRE(pipe(gate.data()) == 0);
    std::vector<pid_t> children;
    for (int writer = 0; writer < 16; ++writer) {
      children.push_back(start_child([&] {
        char signal = 0;
        if (close(gate[1]) != 0 || read(gate[0], &signal, 1) != 0) return false;
        for (int n = 2 * writer; n < 2 * writer + 2; ++n) {
          const Store store(shared.path);
          store.failures().save_shrunk(store.failures().save(failure_with(1000 + n), {}), failure_with(n),
                                       {});
          store.entries().update(sample_key, {{concat(n), {1}, "b"}});
          store.runs().record(run_with(n));
        }
        return true;
      }));
    }
    for (const int end : gate) close(end);
    for (const pid_t child : children) BOOST_TEST(status_of(child) == 0);
    BOOST_CHECK((Store(shared.path).counts() == StoreCounts{.failures = 32, .entries = 32, .runs = 32}));
    Database database(shared.path, Database::Access::read_only);
    Query check(database, "PRAGMA integrity_check");
    BOOST_CHECK(check.next() && check.text() == "ok");
  }
}

BOOST_AUTO_TEST_SUITE_END()
