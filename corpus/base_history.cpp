// Both ends count. The merge base is what the change started from, but a nightly search may have found the
// bug only at a later commit of the base.
#include "corpus/base_history.hpp"

#include "base/text.hpp"

namespace coppice::detail {

BaseHistory::BaseHistory(const Repository& repository, Base base, std::string head)
    : base_(std::move(base)),
      head_(std::move(head)),
      tip_(History::of_base(repository, base_)),
      merge_base_(repository, {base_.merge_base, "", ""}) {}

std::optional<BaseHistory> BaseHistory::of(const Repository& repository, const Revision& present) {
  std::optional<Base> base = repository.base();
  if (!base) return std::nullopt;
  const bool is_on_base = base->merge_base == present.commit && present.branch == base->branch;
  if (is_on_base && present.changes.empty()) return std::nullopt;
  return BaseHistory(repository, std::move(*base), present.commit);
}

OnBase BaseHistory::judge(std::vector<ReplayOutcome> outcomes) const {
  // The change's own outcomes could pass for the base's: a fork's branch may have the same name.
  std::erase_if(outcomes, [&](const ReplayOutcome& outcome) {
    return outcome.revision.commit == head_ && head_ != base_.merge_base;
  });
  if (tip_.is_failing(outcomes)) return OnBase::known;
  const bool passes = tip_.judge(outcomes).state == FailureState::fixed;
  if (merge_base_.is_failing(outcomes)) return passes ? OnBase::fixed_since : OnBase::known;
  return passes ? OnBase::passes : OnBase::untried;
}

std::string BaseHistory::describe(OnBase standing) const {
  const std::string name = printable(base_.branch);
  switch (standing) {
    case OnBase::known: return "known on " + name;
    case OnBase::fixed_since: return concat("known on ", name, ", and fixed there since the merge base");
    case OnBase::passes: return "new: it passed on " + name;
    case OnBase::untried: break;
  }
  return "new: never seen on " + name;
}

}  // namespace coppice::detail
