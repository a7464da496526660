// Judges failures along the ancestry of one revision, so that a fix on one branch closes nothing on another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "corpus/failures.hpp"
#include "corpus/repository.hpp"

namespace coppice::detail {

enum class FailureState : std::uint8_t { open, fixed, regressed, stale };

const char* state_name(FailureState state);

constexpr bool is_unresolved(FailureState state) {
  return state == FailureState::open || state == FailureState::regressed;
}

struct FailureHistory {
  FailureState state = FailureState::open;
  bool failed_here = false;  // On this line of history. If not, it comes from another branch.
  std::optional<Revision> first_failed;
  std::optional<Revision> last_passed;
  std::optional<Revision> fixed_in;  // The latest fix, also where it has regressed since.
};

// Making one walks the ancestry, so keep it for all the failures and traces of a command.
class History {
 public:
  History(Repository repository, Revision present);
  static History of_base(const Repository& repository, const Base& base);

  // `outcomes` is what FailureTable::outcomes gives.
  FailureHistory judge(const std::vector<ReplayOutcome>& outcomes) const;

  // Whether it failed when it was last replayed here. On the base's history: known, rather than new.
  bool is_failing(const std::vector<ReplayOutcome>& outcomes) const;

  // Whether a measurement made at `revision` speaks of this line of history: it was made on an ancestor,
  // or on this branch before a rebase or beyond the end of a shallow clone.
  bool includes(const Revision& revision) const;

  // Orders the ancestors, from 0 for the present commit. Uncommitted changes count as the commit that was
  // made of them. Nothing for any other revision.
  std::optional<std::size_t> age_of(const Revision& revision) const;

 private:
  struct Step;

  std::optional<std::size_t> position_of(const std::string& commit) const;
  std::vector<Step> timeline(const std::vector<ReplayOutcome>& outcomes) const;
  std::optional<std::size_t> position_of_committed(const Revision& uncommitted) const;
  std::vector<bool> descendants_of(const std::vector<bool>& marked) const;
  void mark_fixes(std::vector<Step>& steps, std::optional<Timestamp> first_repair) const;
  Revision revision_of(const Step& step) const;
  bool follows_fix(const std::vector<Step>& steps, const Step& failure) const;

  Repository repository_;
  Revision present_;
  std::vector<Ancestor> ancestry_;
  std::unordered_map<std::string, std::size_t> positions_;
  mutable std::map<std::string, std::optional<std::size_t>> committed_;  // By commit and changes.
};

}  // namespace coppice::detail
