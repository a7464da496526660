// The search loop's moves: run a fresh input, or mutants of an entry, and keep what adds something.
// A Strategy decides which move comes next. Nothing here reads a clock, so a seed decides everything.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "base/corpus_entry.hpp"
#include "base/verdict.hpp"
#include "coverage/literals.hpp"
#include "mutate/mutator.hpp"
#include "search/corpus.hpp"
#include "search/goals.hpp"
#include "search/techniques.hpp"

namespace coppice::detail {

// The search's view of the property and of the world outside.
class Executor {
 public:
  virtual ~Executor() = default;

  // Runs the body, leaving its coverage in `hits`. `input` becomes the tree as it was built.
  // Only a new input counts as an execution.
  virtual Verdict execute(Node& input, bool is_new) = 0;
  virtual bool wants_pause() = 0;

  // How much running this slot matters to a search that is aimed at a change. Asked once for each.
  virtual std::uint32_t aim_of(std::uint32_t slot) = 0;
};

struct SearchOptions {
  std::uint64_t seed = 0;
  std::vector<std::string> without;
  std::vector<std::string> dictionary;
  bool compiler_coverage = true;
  bool guided = true;  // Whether there is any coverage source.
  bool aimed = false;
};

struct Trial {
  Verdict verdict = Verdict::passed;
  Novelty novelty = Novelty::none;
  EntryPointer entry;  // If the corpus took it.
  std::uint64_t work = 0;
};

// Whether an input is small and shallow enough to be a parent.
bool fits_corpus(const Node& input);

class Search {
 public:
  Search(const Shape& shape, Executor& executor, const SearchOptions& options);

  // Moves do nothing while the search is paused: after a failure, or when the executor asks.
  bool paused() { return failure_.has_value() || executor_.wants_pause(); }
  std::optional<Tree> take_failure() { return std::exchange(failure_, std::nullopt); }

  // Runs an input that is not new, and keeps it if it adds something.
  void load(const std::string& encoded, bool is_example);

  // Takes up what another worker found, without running it.
  void adopt(const CorpusEntry& found);
  CorpusEntry describe(const Entry& entry) const;

  Node fresh_input();
  Node mutant_of(const Node& parent, std::optional<StreamPosition> after = std::nullopt);
  Node variant_of(Entry& entry,
                  const Node& descendant);  // A mutant, or sometimes a substitution of the entry's.
  Trial run(Node& input, bool is_new = true);

  // Whether each of the corpus's inputs takes one path, with the same operands, when it is run twice more.
  // Those runs are compared only with each other, since a first one may fill a cache. False if paths cannot
  // be seen.
  bool repeats_itself();

  void try_fresh(int count);
  void try_mutants(const Foothold& parent, int count);

  // An entry is as small and plain as can be, so an operand may be at many places in it, or past its end.
  // This logs a richer relative, and tries up to `count` of its substitutions.
  void try_operands_of(const Node& input, int count);

  // Mutants too, but one that fails a guard of its parent's is mended and run again.
  // Returns how many were mended.
  int try_mended_mutants(Entry& parent, int count);

  void observe_counts(bool observes) { observes_counts_ = observes; }
  void measure_closeness(bool measures) {
    watching_ = measures ? Comparisons::closeness : Comparisons::nothing_more;
  }

  // Told of each entry that the corpus takes.
  std::function<void(const EntryPointer&, Novelty)> on_entry;
  bool has_finds() const { return !finds_.empty(); }
  std::vector<EntryPointer> worth_keeping() const;  // The corpus, and what got furthest towards each goal.
  std::vector<EntryPointer> take_finds() { return std::exchange(finds_, {}); }

  const Shape& shape() const { return shape_; }
  Random& random() { return random_; }
  bool uses(Technique technique) const { return techniques_.has(technique); }
  const Techniques& techniques() const { return techniques_; }
  const Corpus& corpus() const { return corpus_; }
  Goals& goals() { return goals_; }
  const Points& points() const { return points_; }
  const Observation& observation() const { return observation_; }

  // A stand-in for time that is the same in every run.
  std::uint64_t work() const { return work_; }
  std::uint64_t executions() const { return executions_; }
  std::uint64_t breakthroughs() const { return breakthroughs_; }  // New points, and steps towards a goal.

  Payoff& payoff(Technique technique) { return payoffs_[static_cast<std::size_t>(technique)]; }
  const Mutator& mutator() const { return mutator_; }

 private:
  bool watches_repeats(const Node& input) const;
  template <class Make>
  Node untried(const Make& make);
  Node any_fresh_input();
  Node any_mutant_of(const Node& parent, std::optional<StreamPosition> after);
  MutationContext context_for(const Node& parent);
  EntryPointer make_entry(const Node& input) const;
  EntryPointer offer(const Node& input, bool passed, std::span<const std::uint32_t> features,
                     Novelty& novelty);
  std::uint32_t aim_of(std::span<const std::uint32_t> features);
  void prepare_parent(Entry& entry);
  void add_donor(const Entry& parent);
  std::optional<Node> substituted(Entry& entry, const Node& parent, std::uint64_t chances);
  std::set<std::uint64_t> behaviour_of(const Entry& entry);
  Substitutions logged(const Node& tree);
  void log_operands(Entry& entry);
  void involve(Technique technique, bool involved) {
    involved_ |= (involved ? 1U : 0U) << static_cast<unsigned>(technique);
  }
  void settle(bool found);  // Credits the techniques that had a part in the last input.

  const Shape& shape_;
  Executor& executor_;
  Techniques techniques_;
  Habits habits_;
  bool guided_;
  bool aimed_;
  Random random_;
  Dictionary dictionary_;
  Literals literals_;
  std::size_t points_read_ = 0;  // For their literals.
  Tries tries_;
  Mutator mutator_;
  Points points_;
  Observation observation_;
  Corpus corpus_;
  Goals goals_;

  std::uint8_t watching_ = Comparisons::nothing_more;
  bool observes_counts_ = true;
  bool tries_new_pair_ = false;  // The next input does.
  std::uint32_t involved_ = 0;
  std::optional<Tree> failure_;
  std::vector<Tree> donors_;  // Recent parents that reach something.
  std::vector<EntryPointer> finds_;
  std::bitset<1U << 18> tried_;      // By a tree's hash.
  std::vector<std::uint32_t> aims_;  // By point.
  std::uint64_t work_ = 0;
  std::uint64_t last_work_ = 0;
  std::uint64_t executions_ = 0;
  std::uint64_t breakthroughs_ = 0;
  std::array<Payoff, technique_spellings.size()> payoffs_{};
};

}  // namespace coppice::detail
