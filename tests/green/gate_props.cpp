// Properties for the tests of a merge gate. A file in the working directory stands for an edit of the code.
#include <fcntl.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include <coppice/coppice.hpp>
#include <coppice/machine.hpp>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <ostream>
#include <set>

namespace gen = coppice::gen;

namespace {

bool has(const char* edit) { return access(edit, F_OK) == 0; }

// The edits that a body asks about are read once, and add no branch of their own to it.
int step = 0;
bool has_bug = false;
bool has_new_bug = false;
bool has_rare_bug = false;

void log_line(const char* file, const std::string& line) {
  std::FILE* log = std::fopen(file, "a");
  std::fprintf(log, "%s\n", line.c_str());
  std::fclose(log);
}

struct Scratch {
  Scratch() { log_line("life", "made"); }
  Scratch(const Scratch&) = delete;
  ~Scratch() { log_line("life", "destroyed"); }
};

}  // namespace

COPPICE_SETUP() {
  step = has("hidden_bug") ? 1 : 0;
  has_bug = has("bug");
  has_new_bug = has("new_bug");
  has_rare_bug = has("rare_bug");
  if (has("no_hardware")) COPPICE_SKIP("needs a tape drive");
  if (!has("exclusive")) return;
  if (flock(open("lock", O_CREAT | O_RDWR, 0600), LOCK_EX | LOCK_NB) != 0)
    throw std::runtime_error("it is locked");
  static const Scratch scratch;
}

COPPICE_TEARDOWN() {
  if (has("exclusive")) log_line("life", "torn down");
  if (has("teardown_crashes")) std::abort();
  if (has("teardown_hangs")) pause();
  COPPICE_CHECK(!has("teardown_fails"));
}

#define OF_NUMBER(name) COPPICE_PROPERTY(name, (n, gen::integer(0, 1000)))

OF_NUMBER(small) { COPPICE_CHECK(!has_bug || n < 100); }

OF_NUMBER(skips) {
  COPPICE_CHECK(!has_bug || n != 1000);
  if (n != 1000) COPPICE_SKIP("not today");
}

OF_NUMBER(forks) {
  const pid_t child = fork();
  if (child == 0) {
    COPPICE_CHECK(!has_bug || n < 100);
    _exit(3);
  }
  waitpid(child, nullptr, 0);
}

// Every stored input is worth keeping, and a hundred of them crash.
COPPICE_PROPERTY(logged, (n, gen::integer(0, 1'000'000))) {
  log_line("runs", std::to_string(n));
  if (has_bug && n % 50 == 7) std::abort();
  COPPICE_CHECK(!has_new_bug || n != 4321);
}

OF_NUMBER(opens) {
  const int file = open("/dev/null", O_RDONLY);
  if (file < 0 || (has_bug && n >= 100)) return;
  COPPICE_ASSUME(n % 2 == 0 || !has("assumes"));
  close(file);
}

OF_NUMBER(pools) {
  static int pooled = 0;
  if (pooled < 40) pooled += open("/dev/null", O_RDONLY) >= 0 ? 1 : 0;
  COPPICE_CHECK(n >= 0);
}

COPPICE_PROPERTY(hoards, (n, gen::any<std::uint64_t>())) {
  static std::set<std::uint64_t> seen;
  if (seen.insert(n).second) COPPICE_CHECK(open("/dev/null", O_RDONLY) >= 0);
}

OF_NUMBER(labelled) { COPPICE_LABEL("large", !has_bug && n >= 0, 0.1); }

COPPICE_PROPERTY(rules, (steps, gen::source())) {
  int count = 0;
  coppice::Pool<int> handles("handle");
  coppice::Machine machine;
  machine.rule("add").does([&] { ++count; });
  machine.rule("never").when([&] { return count < 0; }).does([] {});
  if (has_bug) machine.rule("use").arg("handle", handles).does([](int) {});
  machine.run(steps);
}

namespace {

int codec(int n) {
  if (has_new_bug) return -1;
  if (n % 100 == 7) return 0;
  if (has_rare_bug && n > 900) return 1;
  return n + step * (n / 950);
}

}  // namespace

OF_NUMBER(round_trips) { COPPICE_CHECK(codec(n) == n); }

COPPICE_PROPERTY(sorted, (numbers, gen::vector(gen::integer(-1000, 1000)))) {
  bool descends = false;
  for (std::size_t i = 1; i < numbers.size(); ++i) {
    if (numbers[i - 1] > numbers[i]) descends = true;
  }
  COPPICE_CHECK(!descends || numbers.size() < 3);
}

COPPICE_PROPERTY(shifted, (n, gen::map(gen::integer(0, 1000), [](int n) { return n + step; }))) {
  COPPICE_CHECK(n % 10 != 7);
}

COPPICE_PROPERTY(product, (a, gen::integer(1, 100)), (b, gen::integer(1, 100))) {
  COPPICE_CHECK(a * b != 91);
}

// Frames in this namespace are not the user's.
namespace coppice {
void throw_from_depth(int depth) {
  depth == 0 ? throw std::runtime_error("deep") : throw_from_depth(depth - 1);
}
}  // namespace coppice

OF_NUMBER(throws_deep) {
  if (n % 2 == 0) coppice::throw_from_depth(20);
  if (has_new_bug && n == 777) coppice::throw_from_depth(20);
}

OF_NUMBER(two_checks) {
  COPPICE_CHECK(!has_bug || n != 500);
  COPPICE_CHECK(!has_new_bug || n != 777);
}

OF_NUMBER(runs_out) {
  static int handles = 0;
  COPPICE_CHECK(!has_bug || ++handles <= 1000 + n * 0);
}

OF_NUMBER(by_build) {
  COPPICE_CHECK(n < 100 ||
                !std::filesystem::read_symlink("/proc/self/exe").string().ends_with("/fast/gate_props"));
}

// A label is a literal unless it has been renamed, so these are put together.
COPPICE_PROPERTY(draws, (net, gen::source())) {
  if (has("other_way")) return;
  const std::string label = has("renamed") ? std::string("lat") + "ency" : std::string("de") + "lay";
  COPPICE_CHECK(net.draw(label, gen::integer(0, 1000)) < 100 || !has_bug);
}

namespace {

class Range {
 public:
  explicit Range(int end) : end_(end * (1 + step)) {}
  int end() const { return end_; }

 private:
  int end_;
};

class PrintedRange : public Range {
 public:
  using Range::Range;
  friend std::ostream& operator<<(std::ostream& out, const PrintedRange& range) { return out << range.end(); }
};

}  // namespace

COPPICE_PROPERTY(opaque, (range, gen::map(gen::integer(0, 1000), [](int n) { return Range(n); }))) {
  COPPICE_CHECK(range.end() != 101);
}

COPPICE_PROPERTY(printed, (range, gen::map(gen::integer(0, 1000), [](int n) { return PrintedRange(n); }))) {
  COPPICE_CHECK(range.end() != 101);
}
