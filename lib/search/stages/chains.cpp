// Advances one of a few Markov chains.
#include "search/chain.hpp"
#include "search/stage.hpp"

namespace coppice::detail {

Stage chain_stage(Parents& parents) {
  static constexpr int batches_between_starts = 32;  // On average.
  static constexpr double temperature = 2;
  return [&search = parents.search, chains = std::array<Chain, 4>()](double&) mutable {
    Chain& chain = chains[search.random().below(chains.size())];
    if (!chain.has_features() || search.random().one_in(batches_between_starts)) chain.start(search);
    if (chain.has_features()) chain.walk(search, batch_size, temperature);
  };
}

}  // namespace coppice::detail
