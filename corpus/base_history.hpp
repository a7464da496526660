// Tells the failures that a change brought in from those that its base has too.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "corpus/history.hpp"

namespace coppice::detail {

enum class OnBase : std::uint8_t {
  known,        // It fails there.
  fixed_since,  // It fails at the merge base, and the base has been repaired since.
  passes,       // It was last seen to pass there.
  untried,      // It was never replayed there.
};

constexpr bool is_new(OnBase standing) { return standing >= OnBase::passes; }

class BaseHistory {
 public:
  // Absent when there is no base, or when `present` is the base itself with nothing changed.
  static std::optional<BaseHistory> of(const Repository& repository, const Revision& present);

  const std::string& branch() const { return base_.branch; }
  OnBase judge(std::vector<ReplayOutcome> outcomes) const;
  std::string describe(OnBase standing) const;  // "new: it passed on main"

 private:
  BaseHistory(const Repository& repository, Base base, std::string head);

  Base base_;
  std::string head_;
  History tip_;
  History merge_base_;
};

}  // namespace coppice::detail
