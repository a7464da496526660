// Supervises the workers of one property: replays inputs, searches, and turns what fails into a confirmed,
// minimal failure. It runs none of the user's code, and knows nothing of databases or budgets.
//
// Everything here throws Error when the test cannot be run as written, as when set-up fails.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "base/units.hpp"
#include "session/failure.hpp"
#include "session/interrupts.hpp"
#include "session/search_plan.hpp"
#include "session/test_binary.hpp"

namespace coppice::detail {

struct SessionOptions {
  Seconds input_timeout{10};
  std::uint64_t memory_limit = std::uint64_t{2} << 30;
  Seconds shrink_limit{30};  // For each failure. Zero reports it as found.
  bool keep_going = false;
  unsigned jobs = 1;
  std::string strategy = "default";  // One of strategy_names().
  std::vector<std::string> without;  // Techniques to switch off.
  bool compiler_coverage = true;
  Json binary_coverage;  // Null, or what make_coverage_source takes.
};

// Every call comes on the thread that called the session.
class Observer {
 public:
  virtual ~Observer() = default;

  // The input is known, and nothing else has been done with it: the moment to save it.
  virtual void failure_found(const Failure&) {}
  // The same failure, shrunk and confirmed, or else flaky. It keeps the first one's hash as unshrunk_hash.
  virtual void failure_finished(const Failure&) {}

  // A few times a second.
  virtual void searching(const SearchProgress&) {}
  virtual void shrinking(std::uint64_t /*executions*/, std::uint64_t /*nodes*/) {}
  virtual void corpus_grew(const std::vector<CorpusInput>&) {}

  virtual void notice(const std::string&) {}
};

struct Replay {
  enum class Verdict : std::uint8_t {
    passed,
    failed,
    discarded,  // An assumption rejected it: `reason` says which.
    misfit,     // It does not load: `reason` gives the path within it, and why.
    excluded,   // The generator provably cannot make it. Only with Excluded::skip.
  };

  Verdict verdict = Verdict::passed;
  std::string reason;
  std::optional<Failure> failure;    // Not shrunk.
  std::string tree;                  // An encoded generator tree that rebuilds it exactly, or empty.
  std::vector<std::string> notices;  // A field that a type gained, a changed printed form, diverged draws.
  std::vector<std::string> events;   // Key-frames in order. Long repeats are thinned.
};

// Whether to run an input that is outside the generator's present range.
enum class Excluded : std::uint8_t { run, skip };

class Session {
 public:
  // Workers start when first needed. All the arguments outlive the session, apart from `options`.
  Session(const TestBinary& binary, const PropertyInfo& property, SessionOptions options, Observer& observer,
          Symbols& symbols);
  ~Session();

  // Runs one stored value. `tree_hint` is the tree that was stored with it, if any. A hang, and a failure
  // that earlier inputs may have caused, are confirmed in a fresh process or else flaky. After an interrupt
  // the verdict is `discarded`.
  Replay replay(const Json& input, Excluded excluded, const std::string& tree_hint = {});

  // The same for a value that is expected to fail, so nothing is confirmed.
  Replay replay_known(const Json& input);

  // Shrinks a failure that `replay` gave with a tree. Tells the observer nothing but progress.
  Failure shrink(Failure failure);

  // Searches go on past this bug, and do not report it.
  void ignore(const Failure& known);
  bool ignores(const Failure& failure) const;

  // Ends at the first new failure, unless keep_going is set.
  SearchResult search(const SearchPlan& plan);

  Json input_of(const std::string& tree);                           // Runs the body, if it has draws.
  std::vector<Json> sample(std::size_t count, std::uint64_t seed);  // Fresh inputs. Likewise.

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// How many frames of `trace` are a subsequence of `events`.
std::size_t frames_reached(const Trace& trace, const std::vector<std::string>& events);

}  // namespace coppice::detail
