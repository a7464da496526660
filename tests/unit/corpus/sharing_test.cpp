// Pushing and pulling, through a real bare repository.
#include <filesystem>
#include <random>
#include <set>
#include <thread>

#include "base/text.hpp"
#include "corpus/database.hpp"
#include "corpus/history.hpp"
#include "corpus/remote.hpp"
#include "samples.hpp"
#include "support/check_error.hpp"

using namespace coppice::detail;

namespace {

struct Teammate {
  explicit Teammate(const std::string& url) {
    repo.git({"remote", "add", "origin", url});
    dir.write("file", "");
    head = {repo.commit("Start"), "", "main"};
  }

  Remote remote() const { return {Repository::discover(dir.path()), "origin"}; }
  bool push(Share share = Share::corpus) const { return remote().push(share, store); }
  bool pull(Share share = Share::corpus) { return remote().pull(share, store); }

  void find(const std::string& tree) const { store.entries().update(sample_key, {{tree, {1}, "build"}}); }
  void alter(const std::string& sql) const {
    Database(store.path(), Database::Access::read_write).execute(sql);
  }

  std::string trees() const {
    std::set<std::string> trees;
    for (const CorpusEntry& entry : store.entries().best(sample_key, 100)) trees.insert(entry.tree);
    return join({trees.begin(), trees.end()}, " ");
  }

  // Puts any file where a push would put a share.
  void forge(const std::string& ref, const std::string& path) const {
    const std::string blob = repo.git({"hash-object", "-w", path});
    repo.git({"update-index", "--add", "--cacheinfo", "100644," + blob + ",corpus.db"});
    repo.git({"push", "-qf", "origin",
              repo.git({"commit-tree", "-m", "Forged", repo.git({"write-tree"})}) + ':' + ref});
  }
  void forge_from_store(const std::string& ref) const {
    store.export_to(dir.path("whole.db"));
    forge(ref, dir.path("whole.db"));
  }

  coppice::test::ScratchDir dir;
  coppice::test::GitRepo repo{dir.path()};
  Revision head;
  Store store{dir.path(".git/coppice/corpus.db"), {.entries = 10}};
};

struct Team {
  Team() { ann.repo.git({"init", "-q", "--bare", bare.path()}); }

  std::string on_remote(std::vector<std::string> words) const {
    words.insert(words.begin(), {"-C", bare.path()});
    return ann.repo.git(words);
  }
  std::string remote_refs() const { return on_remote({"for-each-ref", "--format=%(refname)"}); }

  coppice::test::ScratchDir bare;
  Teammate ann{"file://" + bare.path()};
  Teammate bob{"file://" + bare.path()};
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(sharing, Team)

BOOST_AUTO_TEST_CASE(only_news_is_sent_and_no_other_ref_moves) {
  BOOST_TEST(!ann.push());
  BOOST_TEST(!bob.pull());
  for (const char* setting : {"push.followTags", "fetch.prune", "fetch.pruneTags"}) {
    for (const Teammate* each : {&ann, &bob}) each->repo.git({"config", setting, "true"});
  }
  bob.repo.git({"config", "remote.origin.fetch", "+refs/*:refs/remotes/origin/*"});
  for (const Teammate* each : {&ann, &bob}) each->repo.git({"tag", "-am", "Own", "own"});
  ann.find("a");
  ann.store.runs().record(run_with(1));
  BOOST_TEST(ann.push());
  BOOST_TEST(remote_refs() == "refs/coppice/corpus");

  const auto state_of_bob = [&] {
    return bob.repo.git({"for-each-ref"}) + bob.repo.git({"count-objects", "-v"});
  };
  const std::string before = state_of_bob();
  BOOST_TEST(bob.pull());
  BOOST_TEST((bob.store.counts() == StoreCounts{.entries = 1}));
  BOOST_TEST(state_of_bob() == before);

  const std::string sent = on_remote({"count-objects"});
  ann.find("a");  // As each later run does.
  BOOST_TEST(!ann.push());
  BOOST_TEST(!bob.push());
  BOOST_TEST(on_remote({"count-objects"}) == sent);
  bob.find("b");
  BOOST_TEST(bob.push());
  BOOST_TEST(on_remote({"rev-list", "--count", "--all"}) == "1");
}

BOOST_AUTO_TEST_CASE(the_key_frames_of_commits_travel) {
  const StoredKeyframes keyframes{{7, {std::string(32, 'a'), 12}}};
  ann.store.keyframes().save(sample_key, {ann.head, "Debug"}, keyframes);
  ann.store.keyframes().save(sample_key, {{ann.head.commit, "uncommitted", "main"}, "Debug"}, keyframes);
  BOOST_TEST(ann.push());
  ann.store.keyframes().mark_used(sample_key, {ann.head, "Debug"});
  BOOST_TEST(!ann.push());
  bob.pull();
  BOOST_TEST(bob.store.keyframes().records(sample_key).size() == 1U);
  BOOST_CHECK(bob.store.keyframes().of(sample_key, {ann.head, "Debug"}) == keyframes);

  for (std::size_t commit = 0; commit < KeyframeTable::max_records; ++commit)
    ann.store.keyframes().save(sample_key, {{concat(commit), "", "main"}, "Debug"}, {});
  ann.forge_from_store("refs/coppice/corpus");
  bob.pull();
  BOOST_CHECK(bob.store.keyframes().of(sample_key, {ann.head, "Debug"}) == keyframes);
}

BOOST_AUTO_TEST_CASE(a_plain_remote_frees_replaced_pushes_by_itself) {
  on_remote({"config", "gc.autoPackLimit", "1"});  // In place of 50, and of two weeks.
  on_remote({"config", "gc.pruneExpire", "now"});
  on_remote({"config", "gc.autoDetach", "false"});
  std::mt19937 random(1);
  for (int night = 0; night < 2; ++night) {
    std::string tree(500'000, ' ');
    for (char& byte : tree) byte = static_cast<char>(random());
    ann.find(tree);
    ann.push();
  }
  const auto lines_from = [&](const std::vector<std::string>& words) {
    return lines_of(on_remote(words)).size();
  };
  BOOST_TEST(lines_from({"cat-file", "--batch-all-objects", "--batch-check"}) ==
             lines_from({"rev-list", "--objects", "--all"}));
}

BOOST_AUTO_TEST_CASE(pushes_at_once_all_survive) {
  ann.find("a");
  ann.push();
  // Ann's push lands each time between Bob's download and his upload.
  on_remote({"update-ref", "refs/held", "refs/coppice/corpus"});
  on_remote({"update-ref", "-d", "refs/coppice/corpus"});
  bob.repo.git({"config", "remote.origin.receivepack",
                concat("git -C ", shell_quoted(bare.path()),
                       " update-ref refs/coppice/corpus refs/held; git receive-pack")});
  bob.find("b");
  BOOST_TEST(bob.push());
  bob.repo.git({"config", "--unset", "remote.origin.receivepack"});

  ann.find("c");
  bob.find("d");
  std::thread other([&] { ann.push(); });
  bob.push();
  other.join();
  for (Teammate* each : {&ann, &bob}) {
    each->pull();
    BOOST_TEST(each->trees() == "a b c d");
  }
}

BOOST_AUTO_TEST_CASE(what_is_known_to_fail_leaves_only_when_asked) {
  for (const char* tree : {"fine", "secret"}) ann.find(tree);
  ann.store.entries().update(sample_key, {{.tree = "secret and known", .passed = false}});
  Failure failure = failure_with(1);
  failure.tree = failure.message = "secret";
  const std::string hash = ann.store.failures().save(failure, ann.head);
  ann.store.traces().save(sample_key, {hash, {"secret frame"}, false});
  ann.store.traces().save(sample_key, {"ab", {"confirmed"}, true});
  ann.store.traces().record_cost(sample_key, {"confirmed"}, {bob.head, 2.5, 7, true});
  ann.push();
  BOOST_TEST(remote_refs() == "refs/coppice/corpus");
  const std::string sent = coppice::test::run_ok(
      {"sh", "-c", "git show $(git ls-tree refs/coppice/corpus | cut -f1 | cut -d' ' -f3)"},
      {.cwd = bare.path()});
  BOOST_TEST(coppice::test::contains(sent, "fine"));
  BOOST_TEST(!coppice::test::contains(sent, "secret"));

  bob.pull();
  BOOST_TEST(bob.store.traces().in_use(sample_key).at(0).frames.at(0) == "confirmed");
  const History history(Repository::discover(bob.dir.path()), bob.head);
  BOOST_TEST(bob.store.traces().recent_costs(sample_key, {"confirmed"}, history, 5).at(0).seconds == 2.5);

  BOOST_TEST(ann.push(Share::failures));
  BOOST_TEST(!ann.push(Share::failures));
  bob.pull(Share::failures);
  const Failure pulled = bob.store.failures().find(hash);
  BOOST_TEST(pulled.message == "secret");
  BOOST_TEST(pulled.found_in.commit == ann.head.commit);

  // Once it is fixed, a new clone is not told that it fails on main.
  ann.store.failures().record_outcome(hash, Verdict::passed, {"abc", "", "main"});
  BOOST_TEST(ann.push(Share::failures));
  bob.store.failures().forget(pulled);
  bob.pull(Share::failures);
  BOOST_TEST(bob.store.failures().outcomes(bob.store.failures().find(hash)).empty());
}

BOOST_AUTO_TEST_CASE(a_forged_share_changes_nothing_that_is_here) {
  const std::string hash = bob.store.failures().save(failure_with(1), bob.head);
  for (const char digit : std::string("012345678")) bob.find({digit});
  const std::string own = bob.trees();

  ann.store.failures().save(failure_with(1), bob.head);
  const std::string simpler = ann.store.failures().save_shrunk(hash, failure_with(0), bob.head);
  for (const std::string& each : {hash, simpler})
    ann.store.failures().record_outcome(each, Verdict::passed, bob.head);
  ann.store.runs().record(run_with(1));
  ann.store.traces().record_cost(sample_key, {"frame"}, {bob.head, -1});
  for (const char* tree : {"x", "yy", "zzz"}) ann.find(tree);
  ann.alter("UPDATE entries SET useful = 99, used_at = 1 << 62, size = -1, features = x'0100000002000000'");
  for (const char* ref : {"refs/coppice/corpus", "refs/coppice/failures"}) ann.forge_from_store(ref);

  bob.pull();
  BOOST_TEST((bob.store.counts() == StoreCounts{.failures = 1, .entries = 10}));
  BOOST_TEST(bob.trees() == own + " x");
  BOOST_TEST(bob.store.entries().best(sample_key, 10).back().features.empty());
  const History history(Repository::discover(bob.dir.path()), bob.head);
  BOOST_TEST(bob.store.traces().recent_costs(sample_key, {"frame"}, history, 5).empty());
  bob.pull(Share::failures);
  const Failure failure = bob.store.failures().find(hash);
  BOOST_TEST(failure.hash == hash);
  BOOST_TEST((history.judge(bob.store.failures().outcomes(failure)).state == FailureState::open));
}

BOOST_AUTO_TEST_CASE(a_damaged_ref_is_refused_both_ways_with_the_remedy) {
  bob.find("b");
  const auto check_refused = [&](const char* reason) {
    const std::string tip = on_remote({"rev-parse", "refs/coppice/corpus"});
    CHECK_ERROR(bob.pull(), reason);
    CHECK_ERROR(bob.push(), "git push origin :refs/coppice/corpus");
    BOOST_TEST(on_remote({"rev-parse", "refs/coppice/corpus"}) == tip);
    BOOST_TEST(bob.trees() == "b");
  };
  ann.repo.git({"push", "-q", "origin", "HEAD:refs/coppice/corpus"});
  check_refused("has no corpus.db");
  ann.forge("refs/coppice/corpus", ann.dir.write("text", std::string(5000, 'x')));
  check_refused("corrupt");
  ann.find("a");
  ann.alter("UPDATE entries SET tree = x'00'");
  ann.forge_from_store("refs/coppice/corpus");
  check_refused("does not match its hash");
  std::filesystem::resize_file(ann.dir.path("text"), max_share_bytes + 1);
  ann.forge("refs/coppice/corpus", ann.dir.path("text"));
  CHECK_ERROR(bob.pull(), "larger than 48M");

  bob.repo.git({"push", "-q", "origin", ":refs/coppice/corpus"});
  BOOST_TEST(bob.push());
}

BOOST_AUTO_TEST_CASE(a_remote_that_is_away_or_unwilling_is_an_error) {
  ann.find("a");
  on_remote({"config", "receive.hideRefs", "refs/coppice"});
  CHECK_ERROR(ann.push(), "did not accept refs/coppice/corpus");
  ann.repo.git({"remote", "set-url", "origin", bare.path("gone")});
  CHECK_ERROR(ann.push(), "cannot reach the remote \"origin\"");
  CHECK_ERROR(ann.pull(), "cannot reach the remote \"origin\"");
  CHECK_ERROR(Remote(Repository(), "origin"), "run this in a clone");
}

BOOST_AUTO_TEST_CASE(a_redundant_input_goes_once_nobody_has_used_it_for_long) {
  for (const char* tree : {"fresh", "old", "untried"}) ann.find(tree);
  ann.alter("UPDATE entries SET used_at = used_at - 15 * 86400000000 WHERE tree != CAST('fresh' AS BLOB)");
  ann.push();
  bob.pull();
  bob.store.entries().update(sample_key, {}, {"fresh", "old"});
  bob.push();
  bob.alter("DELETE FROM entries");
  bob.pull();
  BOOST_TEST(bob.trees() == "fresh untried");
}

BOOST_AUTO_TEST_CASE(a_full_share_keeps_small_corpora_and_the_latest_finds) {
  constexpr std::size_t limit = 200'000;
  const PropertyKey small{"codec", "small"};
  ann.store.entries().update(small, {{"alone"}});
  const std::string path = bare.path("share.db");
  for (char night = 'a'; night <= 'h'; ++night) {
    for (const char digit : std::string("01234")) ann.find(std::string(10'000, night) + digit);
    Store theirs(bare.path(concat(night, ".db")));
    if (night != 'a') theirs.take_share(Share::corpus, path);
    BOOST_TEST(ann.store.write_share(Share::corpus, theirs, path, limit));
    BOOST_TEST(std::filesystem::file_size(path) <= limit);
  }
  const Store shared(path);
  BOOST_TEST(shared.entries().count(small) == 1U);
  BOOST_TEST(shared.entries().best(sample_key, 1).at(0).tree.front() == 'h');
}

BOOST_AUTO_TEST_SUITE_END()
