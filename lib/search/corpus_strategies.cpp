// Strategies that differ only in how they choose a parent from the corpus.
#include <queue>

#include "search/strategy.hpp"

namespace coppice::detail {
namespace {

class CorpusStrategy : public Strategy {
 public:
  explicit CorpusStrategy(Search& search) : search_(search) {}

  void step() final {
    const bool empty = search_.corpus().entries().empty();
    if (empty || search_.uses(Technique::fresh)) search_.try_fresh(2);
    if (!empty) search_.try_mutants({pick(search_), std::nullopt}, batch_size);
  }

 private:
  virtual EntryPointer pick(Search& search) = 0;

  Search& search_;
};

class UniformChoice final : public CorpusStrategy {
  using CorpusStrategy::CorpusStrategy;
  EntryPointer pick(Search& search) override { return search.random().pick(search.corpus().entries()); }
};

class RoundRobin final : public CorpusStrategy {
  using CorpusStrategy::CorpusStrategy;
  EntryPointer pick(Search& search) override {
    return search.corpus().entries()[next_++ % search.corpus().entries().size()];
  }

  std::size_t next_ = 0;
};

// A priority queue: the entry whose rarest feature has been hit least goes first.
class RarestFirst final : public CorpusStrategy {
 public:
  explicit RarestFirst(Search& search) : CorpusStrategy(search) {
    search.on_entry = [this](const EntryPointer& entry, Novelty) { queue_.push({0, entry}); };
  }

 private:
  struct Waiting {
    std::uint64_t hits;  // When it joined the queue. They only rise.
    EntryPointer entry;
    bool operator<(const Waiting& other) const { return hits > other.hits; }
  };

  EntryPointer pick(Search& search) override {
    const Corpus& corpus = search.corpus();
    while (true) {
      const Waiting first = queue_.top();
      queue_.pop();
      if (!corpus.holds(*first.entry)) continue;
      const std::uint64_t hits =
          first.entry->mutants + std::min<std::uint64_t>(corpus.rarity(*first.entry, Tier::reached),
                                                         16ULL * corpus.rarity(*first.entry, Tier::counted));
      queue_.push({hits, first.entry});
      if (hits == first.hits) return first.entry;
    }
  }

  std::priority_queue<Waiting> queue_;
};

}  // namespace

std::unique_ptr<Strategy> make_uniform(Search& search) { return std::make_unique<UniformChoice>(search); }
std::unique_ptr<Strategy> make_queue(Search& search) { return std::make_unique<RoundRobin>(search); }
std::unique_ptr<Strategy> make_rare(Search& search) { return std::make_unique<RarestFirst>(search); }

}  // namespace coppice::detail
