// Where most mutants fail a guard and can be mended, this gets most of the work.
#include "search/stage.hpp"

namespace coppice::detail {

Stage repair_stage(Parents& parents) {
  return [&parents, &search = parents.search, mended_share = 0.0](double& share) mutable {
    const EntryPointer parent = parents.pick(search.random().one_in(4) ? parents.counted : parents.reached);
    if (parent == nullptr) return;
    const double mended = static_cast<double>(search.try_mended_mutants(*parent, batch_size)) / batch_size;
    mended_share += (mended - mended_share) / 16;
    share = 0.02 + 4 * mended_share * mended_share;
  };
}

}  // namespace coppice::detail
