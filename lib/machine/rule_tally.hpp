// How far each rule of a state machine has ever got, so that one that never runs can be named.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace coppice::detail {

struct RuleTally {
  enum class Progress : std::uint8_t {
    unchosen,
    pool_unfed,  // No rule gives to its pool, which has never held a value.
    pool_short,
    precondition_false,
    enabled,
    arguments_refused,
    ran,
  };

  Progress progress = Progress::unchosen;
  std::string pool;  // The one that it waits for.

  void advance(Progress reached, std::string_view waits_for = {}) {
    if (reached <= progress) return;
    progress = reached;
    pool = waits_for;
  }
};

using RuleTallies = std::map<std::string, RuleTally>;  // By the rule's name.

RuleTallies& rule_tallies();

}  // namespace coppice::detail
