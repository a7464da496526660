// Times the `coppice` program on a branch of a history of 1,000 commits, at 10,000 and 100,000 corpus
// entries.
#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <functional>
#include <random>

#include "base/text.hpp"
#include "base/units.hpp"
#include "corpus/history.hpp"
#include "corpus/store.hpp"
#include "support/support.hpp"

using namespace coppice::detail;
using namespace coppice::test;

namespace {

constexpr int commits = 1000;
constexpr int failures = 50;
constexpr int failing_properties = 10;
constexpr int repeats = 5;

PropertyKey property_key(std::size_t number) { return {"store_props", concat("property_", number)}; }

void make_commits(const GitRepo& git) {
  std::string stream;
  for (int n = 0; n < commits; ++n) {
    stream += fmt::format(
        "commit refs/heads/main\ncommitter Bench <bench@example.com> {} +0000\ndata 0\n"
        "M 644 inline file{}.cpp\ndata 5\n{:04}\n\n",
        1'700'000'000 + n, n % 200, n);
  }
  run_ok({"git", "fast-import", "--quiet"}, {.cwd = git.path(), .input = stream});
  git.git({"reset", "-q", "--hard"});
}

// Every failure has an outcome at every commit.
void record_history(const Store& store, const Repository& repository) {
  const std::vector<Ancestor> ancestry = repository.ancestry(repository.revision().commit);
  std::vector<std::string> hashes;
  for (int n = 0; n < failures; ++n) {
    Failure failure;
    failure.key = property_key(n % failing_properties);
    failure.input = Json::object({{"payload", Json::object({{"hex", fmt::format("{:0400x}", n)}})}});
    hashes.push_back(store.failures().save(failure, {ancestry.back().commit, "", "main"}));
  }
  for (int n = 1; n < commits; ++n) {
    RunRecord run;
    run.key = property_key(0);
    run.revision = {ancestry.at(commits - 1 - n).commit, "", "main"};
    store.runs().record(run);
    for (const std::string& hash : hashes) {
      store.failures().record_outcome(hash, n < commits / 2 ? Verdict::failed : Verdict::passed,
                                      run.revision);
    }
  }
}

Seconds children_cpu_time() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  const auto seconds = [](timeval time) {
    return std::chrono::seconds(time.tv_sec) + std::chrono::microseconds(time.tv_usec);
  };
  return seconds(usage.ru_utime) + seconds(usage.ru_stime);
}

double median_milliseconds(std::vector<Seconds> times) {
  std::ranges::sort(times);
  return times[times.size() / 2].count() * 1000;
}

class Bench {
 public:
  Bench() {
    make_commits(git_);
    record_history(history_, Repository::discover(git_.path()));
    git_.branch("change");
    write_file(git_.path() + "/file0.cpp", "changed\n");
    git_.commit("Change a file");
    coppice(one_new_input_);
    real_tree_ = Store(database_).entries().best(property_key(0), 1).at(0).tree;
  }

  void measure(std::size_t entries) {
    const std::string full = scratch_.path("full.db");
    fill(full, entries);
    fmt::print("{} entries, {}\n", grouped(entries), format_size(std::filesystem::file_size(full)));
    // The one new input is the last execution, after all the stored ones.
    report("first new input", full, one_new_input_, [&] {
      Clock::time_point latest;
      std::memcpy(&latest, read_file(clock_file_).data(), sizeof latest);
      return latest;
    });
    report("list", full, {"list"});
    report("export", full, {"export", scratch_.path("export.db")});
    report("merge", "", {"merge", full});
    report("merge again", full, {"merge", full});
    report("gc", full, {"gc"});
  }

 private:
  void coppice(std::vector<std::string> words) const {
    words.insert(words.begin(), runner_path());
    run_ok(words, {.cwd = git_.path(), .env = {{"COPPICE_DB", database_}, {"CLOCK_FILE", clock_file_}}});
  }

  // Each property gets as many entries as it may hold: a real tree with other bytes in its payload.
  void fill(const std::string& path, std::size_t count) const {
    std::filesystem::remove(path);
    history_.export_to(path);
    const Store store(path);
    std::mt19937 random(1);
    for (std::size_t property = 0; property < count / CorpusLimits().entries; ++property) {
      std::vector<CorpusEntry> entries(CorpusLimits().entries,
                                       {real_tree_, std::vector<std::uint32_t>(50), "build"});
      for (CorpusEntry& entry : entries) {
        std::generate(entry.tree.end() - 100, entry.tree.end(), std::ref(random));
        for (std::uint32_t& feature : entry.features) feature = random() % 20'000;
      }
      store.entries().update(property_key(property), entries);
    }
  }

  // Each repeat starts from a copy of `contents`, or from no database. The CPU time is the whole command's.
  void report(std::string_view name, const std::string& contents, const std::vector<std::string>& words,
              const std::function<Clock::time_point()>& end = Clock::now) const {
    std::vector<Seconds> wall;
    std::vector<Seconds> cpu;
    for (int n = 0; n < repeats; ++n) {
      std::filesystem::remove(database_);
      if (!contents.empty()) std::filesystem::copy_file(contents, database_);
      const Seconds cpu_before = children_cpu_time();
      const Clock::time_point start = Clock::now();
      coppice(words);
      wall.emplace_back(end() - start);
      cpu.push_back(children_cpu_time() - cpu_before);
    }
    fmt::print("  {:<18}{:8.0f} ms wall{:8.0f} ms CPU\n", name, median_milliseconds(wall),
               median_milliseconds(cpu));
  }

  ScratchDir scratch_;
  GitRepo git_{REPOSITORY};
  Store history_ = Store::in_memory();
  std::string database_ = scratch_.path("corpus.db");
  std::string clock_file_ = scratch_.write("clock", std::string(sizeof(Clock::time_point), '\0'));
  std::vector<std::string> one_new_input_{"run", STORE_PROPS, "--runs", "1"};
  std::string real_tree_;
};

}  // namespace

int main() {
  std::filesystem::remove_all(REPOSITORY);
  Bench bench;
  for (const std::size_t entries : {10'000, 100'000}) bench.measure(entries);
}
