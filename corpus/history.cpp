// Lays a failure's outcomes along the ancestry. The last one gives the state, and it is a regression only if
// it descends from a fix: a pass that itself descends from a failure. A pass from before the bug is no fix.
#include "corpus/history.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <tuple>

namespace coppice::detail {

struct History::Step {
  const ReplayOutcome* outcome;
  std::size_t position;  // In the ancestry. One past its end stands for all commits off it.
  bool uncommitted;      // On top of that commit.
  bool is_fix = false;
  bool was_committed_later = false;  // The outcome names the parent of the commit at `position`.

  bool failed() const { return outcome->result == Verdict::failed; }
  bool passed() const { return outcome->result == Verdict::passed; }
};

namespace {

constexpr Timestamp never = std::numeric_limits<Timestamp>::max();

// Each costs a comparison of two whole trees.
constexpr std::size_t max_commit_comparisons = 16;

// Rebases, squashes, shallow clones and uncommitted work all hide from the ancestry that a failure was
// repaired. The sign that remains is a branch on which it failed and later passed.
class BranchRepairs {
 public:
  explicit BranchRepairs(const std::vector<ReplayOutcome>& outcomes) {
    std::map<std::string_view, const ReplayOutcome*> first_failures;
    for (const ReplayOutcome& outcome : outcomes) {
      if (outcome.result != Verdict::failed || outcome.revision.branch.empty()) continue;
      const ReplayOutcome*& first = first_failures[outcome.revision.branch];
      if (first == nullptr || outcome.first_seen < first->first_seen) first = &outcome;
    }
    for (const ReplayOutcome& outcome : outcomes) {
      const auto failure = first_failures.find(outcome.revision.branch);
      if (failure != first_failures.end() && repairs(outcome, *failure->second)) {
        repairs_.try_emplace(outcome.revision.branch, &outcome);
        if (!first_) first_ = outcome.last_seen;
      }
    }
  }

  std::optional<Timestamp> first() const { return first_; }

  const ReplayOutcome* on(const std::string& branch) const {
    const auto found = repairs_.find(branch);
    return found != repairs_.end() ? found->second : nullptr;
  }

 private:
  static bool repairs(const ReplayOutcome& pass, const ReplayOutcome& failure) {
    const bool only_stashed =
        pass.revision.commit == failure.revision.commit && pass.revision.changes.empty();
    return pass.result == Verdict::passed && pass.last_seen > failure.first_seen && !only_stashed;
  }

  std::map<std::string, const ReplayOutcome*> repairs_;
  std::optional<Timestamp> first_;
};

const ReplayOutcome* earliest_failure(const std::vector<ReplayOutcome>& outcomes) {
  const ReplayOutcome* earliest = nullptr;
  for (const ReplayOutcome& outcome : outcomes) {
    if (outcome.result != Verdict::failed) continue;
    if (earliest == nullptr || outcome.first_seen < earliest->first_seen) earliest = &outcome;
  }
  return earliest;
}

}  // namespace

const char* state_name(FailureState state) {
  constexpr std::array names{"open", "fixed", "regressed", "stale"};
  return names.at(static_cast<std::size_t>(state));
}

History::History(Repository repository, Revision present)
    : repository_(std::move(repository)),
      present_(std::move(present)),
      ancestry_(repository_.ancestry(present_.commit)) {
  if (ancestry_.empty()) ancestry_.push_back({present_.commit, {}});
  for (const Ancestor& ancestor : ancestry_) positions_.emplace(ancestor.commit, positions_.size());
}

History History::of_base(const Repository& repository, const Base& base) {
  return {repository, {base.commit, "", base.branch}};
}

std::optional<std::size_t> History::position_of(const std::string& commit) const {
  const auto found = positions_.find(commit);
  return found != positions_.end() ? std::optional(found->second) : std::nullopt;
}

bool History::includes(const Revision& revision) const {
  const bool same_branch = revision.branch == present_.branch;
  if (!position_of(revision.commit)) return same_branch && !present_.branch.empty();
  return revision.changes.empty() || revision.changes == present_.changes || same_branch;
}

std::optional<std::size_t> History::age_of(const Revision& revision) const {
  const std::optional<std::size_t> position = position_of(revision.commit);
  return position && !revision.changes.empty() ? position_of_committed(revision) : position;
}

// People test and then commit. What they tested is then the child of the commit that they tested on.
std::optional<std::size_t> History::position_of_committed(const Revision& uncommitted) const {
  const std::string key = uncommitted.commit + uncommitted.changes;
  if (const auto known = committed_.find(key); known != committed_.end()) return known->second;
  if (committed_.size() == max_commit_comparisons) return std::nullopt;
  const std::size_t parent = positions_.at(uncommitted.commit);
  for (std::size_t child = 0; child < parent; ++child) {
    if (ancestry_[child].parents == std::vector{parent} &&
        repository_.commits_changes(ancestry_[child].commit, uncommitted)) {
      return committed_[key] = child;
    }
  }
  return committed_[key] = std::nullopt;
}

std::vector<History::Step> History::timeline(const std::vector<ReplayOutcome>& outcomes) const {
  std::vector<Step> steps;
  std::vector<Step> off_ancestry;
  const ReplayOutcome* last_uncommitted = nullptr;
  for (const ReplayOutcome& outcome : outcomes) {
    const Revision& revision = outcome.revision;
    const std::optional<std::size_t> position = position_of(revision.commit);
    if (!position) {
      if (revision.changes.empty() && includes(revision))
        off_ancestry.push_back({&outcome, ancestry_.size(), false});
    } else if (revision.changes.empty() || (*position == 0 && revision.changes == present_.changes)) {
      steps.push_back({&outcome, *position, !revision.changes.empty()});
    } else if (*position > 0) {
      last_uncommitted = &outcome;
    }
  }
  if (last_uncommitted != nullptr) {
    const std::optional<std::size_t> position = position_of_committed(last_uncommitted->revision);
    if (position) steps.push_back({last_uncommitted, *position, false, false, true});
  }
  if (steps.empty()) return off_ancestry;
  std::stable_sort(steps.begin(), steps.end(), [](const Step& a, const Step& b) {
    return std::tie(b.position, a.uncommitted, a.outcome->last_seen) <
           std::tie(a.position, b.uncommitted, b.outcome->last_seen);
  });
  return steps;
}

std::vector<bool> History::descendants_of(const std::vector<bool>& marked) const {
  std::vector<bool> descends(marked.size());
  for (std::size_t position = ancestry_.size(); position-- > 0;) {
    for (const std::size_t parent : ancestry_[position].parents) {
      if (marked[parent] || descends[parent]) descends[position] = true;
    }
  }
  return descends;
}

void History::mark_fixes(std::vector<Step>& steps, std::optional<Timestamp> first_repair) const {
  std::vector<bool> commit_failed(ancestry_.size() + 1);
  std::map<std::pair<std::size_t, bool>, Timestamp> first_failures;
  for (const Step& step : steps) {
    if (!step.failed()) continue;
    if (!step.uncommitted) commit_failed[step.position] = true;
    Timestamp& first = first_failures.try_emplace({step.position, step.uncommitted}, never).first->second;
    first = std::min(first, step.outcome->first_seen);
  }
  const std::vector<bool> after_failure = descendants_of(commit_failed);
  for (Step& step : steps) {
    if (!step.passed()) continue;
    const Timestamp time = step.outcome->last_seen;
    const auto same_revision = first_failures.find({step.position, step.uncommitted});
    // On a detached head, a late pass is most likely a bisection visiting a commit from before the bug.
    const bool carries_repair =
        time >= first_repair.value_or(never) && !step.outcome->revision.branch.empty();
    step.is_fix = after_failure[step.position] || (step.uncommitted && commit_failed[step.position]) ||
                  (same_revision != first_failures.end() && same_revision->second < time) || carries_repair;
  }
}

bool History::follows_fix(const std::vector<Step>& steps, const Step& failure) const {
  std::vector<bool> fixed(ancestry_.size() + 1);
  for (const Step& step : steps) {
    if (step.is_fix) fixed[step.position] = true;
  }
  return fixed[failure.position] || descendants_of(fixed)[failure.position];
}

Revision History::revision_of(const Step& step) const {
  if (!step.was_committed_later) return step.outcome->revision;
  return {ancestry_[step.position].commit, "", step.outcome->revision.branch};
}

FailureHistory History::judge(const std::vector<ReplayOutcome>& outcomes) const {
  const BranchRepairs repairs(outcomes);
  std::vector<Step> steps = timeline(outcomes);
  mark_fixes(steps, repairs.first());

  FailureHistory history;
  const Step* first_failure = nullptr;
  const Step* last_pass = nullptr;
  bool awaiting_fix = true;
  bool fixed_before_failing = false;  // The commits on which it first failed were rewritten, or cut off.
  for (const Step& step : steps) {
    if (step.failed() && first_failure == nullptr) first_failure = &step;
    if (step.passed()) last_pass = &step;
    if (step.is_fix && awaiting_fix) history.fixed_in = revision_of(step);
    if (step.is_fix && first_failure == nullptr) fixed_before_failing = true;
    awaiting_fix = step.failed() || (awaiting_fix && !step.is_fix);
  }
  if (last_pass != nullptr) history.last_passed = revision_of(*last_pass);

  const ReplayOutcome* repair = repairs.on(present_.branch);
  if (!steps.empty() && !steps.back().failed()) {
    history.state = steps.back().passed() ? FailureState::fixed : FailureState::stale;
  } else if (!steps.empty() && follows_fix(steps, steps.back())) {
    history.state = FailureState::regressed;
  } else if (first_failure != nullptr && repair != nullptr &&
             repair->last_seen < first_failure->outcome->first_seen) {
    history.state = FailureState::regressed;
    history.fixed_in = repair->revision;
    fixed_before_failing = true;
  } else {
    history.fixed_in.reset();
  }

  const ReplayOutcome* earliest = earliest_failure(outcomes);
  history.failed_here = first_failure != nullptr || (earliest != nullptr && includes(earliest->revision));
  if (first_failure != nullptr && !fixed_before_failing) {
    history.first_failed = revision_of(*first_failure);
  } else if (earliest != nullptr) {
    history.first_failed = earliest->revision;
  }
  return history;
}

bool History::is_failing(const std::vector<ReplayOutcome>& outcomes) const {
  const std::vector<Step> steps = timeline(outcomes);
  return !steps.empty() && steps.back().failed();
}

}  // namespace coppice::detail
