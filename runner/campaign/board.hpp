// Shows how a campaign stands: a table that is redrawn on a terminal, and a few plain lines in a log.
#pragma once

#include <optional>
#include <vector>

#include "runner/campaign/entrant.hpp"

namespace coppice::detail {

class Board {
 public:
  Board(const std::vector<Entrant>& entrants, std::optional<Seconds> budget)
      : entrants_(entrants), budget_(budget) {}

  void update(Seconds elapsed);
  void erase();  // Before anything else is printed.
  void finish(Seconds elapsed);

 private:
  std::string totals(Seconds elapsed) const;

  const std::vector<Entrant>& entrants_;
  std::optional<Seconds> budget_;
  std::size_t lines_showing_ = 0;
  Seconds drawn_at_{};
  Seconds next_log_line_{10};
};

}  // namespace coppice::detail
