// Tries the long inputs that the generators allow. They are dear, so once each length has been tried this
// gets little of the work.
#include <cmath>

#include "harness/custom_mutation.hpp"
#include "mutate/stretcher.hpp"
#include "search/stage.hpp"

namespace coppice::detail {

Stage length_stage(Parents& parents) {
  Search& search = parents.search;
  return [&search, stretcher = std::make_shared<Stretcher>(search.shape(), Random(search.random()).next())](
             double& share) {
    const ScratchScope scratch;
    const std::vector<EntryPointer>& entries = search.corpus().entries();
    if (entries.empty() || search.paused() || custom_mutation.exists()) return;
    std::optional<Node> input = stretcher->stretch(*stretcher->random().pick(entries)->tree);
    if (!input) return;
    search.observe_counts(false);
    search.run(*input);
    search.observe_counts(true);
    share = std::max(0.02, std::pow(1.0 + static_cast<double>(stretcher->rounds()), -2));
  };
}

}  // namespace coppice::detail
