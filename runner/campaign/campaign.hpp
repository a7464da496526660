// Searches many properties in turns. All that outlasts a turn is in the database, so a campaign that was
// stopped or killed is resumed by starting another.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/campaign/entrant.hpp"
#include "runner/project/database_choice.hpp"

namespace coppice::detail {

struct CampaignOptions {
  std::optional<Seconds> budget;  // Of wall-clock time, for all properties together.
  bool one_turn_each = false;
  bool is_shard = false;
  unsigned cores = 1;
  std::uint64_t seed = 0;
  DatabaseChoice database;
  std::string export_path;  // If set, it holds each failure before that is printed.
};

// Returns false if the last export could not be written.
bool run_campaign(std::vector<Entrant>& entrants, const CampaignOptions& options);

}  // namespace coppice::detail
