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

#include "base/failure.hpp"
#include "base/json.hpp"
#include "base/units.hpp"
#include "session/interrupts.hpp"
#include "session/known_bugs.hpp"
#include "session/search_plan.hpp"
#include "session/shared_reach.hpp"
#include "session/symbols.hpp"
#include "session/test_binary.hpp"

namespace coppice::detail {

struct Shape;

struct SessionOptions {
  Seconds input_timeout{10};
  std::uint64_t memory_limit = std::uint64_t{2} << 30;
  Seconds shrink_limit{30};  // For each failure. Zero reports it as found.
  bool keep_going = false;
  unsigned jobs = 1;
  std::string strategy = "default";  // One of strategy_names().
  std::vector<std::string> without;  // Techniques to switch off.
  bool compiler_coverage = true;
  BinaryCoverage binary_coverage;
  ReachOptions reach;
};

// Every call comes on the thread that called the session.
class Observer {
 public:
  virtual ~Observer() = default;

  // The input is known, and nothing else has been done with it: the moment to save it.
  virtual void failure_found(const Failure&) {}
  // The same failure, shrunk and confirmed, or else flaky. Its first hash stays as an alias.
  virtual void failure_finished(const Failure&) {}

  // A few times a second.
  virtual void loading(std::uint64_t /*run*/, std::uint64_t /*stored*/) {}
  virtual void searching(const SearchProgress&) {}
  virtual void shrinking(std::uint64_t /*executions*/, std::uint64_t /*nodes*/) {}
  virtual void corpus_grew(const CorpusEntry&) {}

  virtual void notice(const std::string&) {}
};

struct Replay {
  Verdict verdict = Verdict::interrupted;
  std::string reason{};                   // For any verdict but passed and failed.
  std::optional<Failure> failure{};       // Not shrunk.
  std::string tree{};                     // An encoded generator tree that rebuilds it exactly, or empty.
  std::vector<std::string> notices{};     // As of a field that a type has gained.
  std::vector<Divergence> divergences{};  // The first few.
  std::vector<std::string> events{};      // Key-frames in order. Long repeats are thinned.
  std::uint64_t executions = 1;

  const Divergence* changed_meaning() const;  // The first divergence that does, or null.
  std::vector<std::string> remarks() const;   // The notices and the divergences, in words.
};

class Session {
 public:
  // Workers start when first needed. All the arguments outlive the session, apart from `options`.
  Session(const TestBinary& binary, const PropertyInfo& property, SessionOptions options, Observer& observer,
          Symbols& symbols);
  ~Session();

  // Runs one stored value. `tree_hint` is the tree that was stored with it, if any. A hang, and a failure
  // that earlier inputs may have caused, are confirmed in a fresh process or else flaky.
  Replay replay(const Json& input, Excluded excluded, const std::string& tree_hint = {});

  // The same for a value that is expected to fail, so nothing is confirmed.
  Replay replay_known(const Json& input);

  // Runs it many times, in several processes, until it does not pass.
  Replay replay_flaky(const Json& input, Excluded excluded, const std::string& tree_hint = {});

  // What would make `input` run as it was saved, where `replay` shows that it did not. Empty if nothing
  // would.
  std::vector<Rename> renames_for(const Json& input, const Replay& replay);

  // Shrinks a failure that `replay` gave with a tree. Tells the observer nothing but progress.
  Failure shrink(Failure failure);

  Explanation explain(const Failure& failure);  // `shrink` does this too.

  // Searches go on past this bug, and do not report it.
  void ignore(const Failure& known);
  void ignore_check(const std::string& headline);
  bool ignores(const Failure& failure) const;

  // Ends at the first new failure, unless keep_going is set.
  SearchResult search(const SearchPlan& plan);
  const FirstHitsBySlot& first_hits() const;

  // Looks for a new bug that the search took for an accepted one.
  std::optional<Failure> challenge(AcceptedBug& accepted, const SearchResult& search, bool runs_changed_code);

  std::uint64_t shape_key()
      const;  // Trees keep their meaning while it is the same. 0 until a worker has run.

  // Why the body skipped an input. A search ends there. A skip in set-up is thrown as Skipped.
  const std::optional<std::string>& skip_reason() const;

  // Ends the workers in order. Returns what went wrong in the teardown of one that had seen no failure.
  std::optional<std::string> end();

  const Shape* shape();  // Of the arguments. Null after an interrupt.

  Json input_of(const std::string& tree);                           // Runs the body, if it has draws.
  std::vector<Json> sample(std::size_t count, std::uint64_t seed);  // Fresh inputs. Likewise.

  void run_tree(const std::string& tree);  // Only for what it reaches.
  SharedReach& reach();                    // All that its workers have run.

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// How many frames of `trace` are a subsequence of `events`.
std::size_t frames_reached(const Trace& trace, const std::vector<std::string>& events);

}  // namespace coppice::detail
