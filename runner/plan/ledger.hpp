// Shares a total budget among the properties of a run. It reads no clock: times count from the run's start.
//
// Each property claims its share as late as it can, out of what is then left. So time that one leaves, or
// overruns, falls on the rest.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/units.hpp"

namespace coppice::detail {

// However little is left of a total budget, a search gets this.
constexpr Seconds least_search_time{0.01};

struct Demand {
  std::string name;       // Unique in the run.
  Seconds need{};         // What it would search for without a total.
  double weight = 1;      // More for a property that reaches changed code.
  Seconds replay{};       // What its replay took last time.
  bool can_grow = false;  // It will want more than its need if it reaches changed code.
};

class Ledger {
 public:
  Ledger(Seconds total, const std::vector<Demand>& demands);

  void begin(const std::string& name);  // Its runner has started.
  std::size_t running() const;

  // The most that `demand` may search for, when `running` properties are under way, itself included. It may
  // be more than it needs, if the rest are provided for. One that will grow leaves some of that surplus to
  // those after it that may. A name that was not expected joins the others.
  Seconds claim(const Demand& demand, Seconds now, std::size_t running);

  // For one that has spent its share and still gains by searching: a part of what those after it do not need.
  Seconds claim_surplus(const std::string& name, Seconds now);

  // `overhead` is what it took besides replaying and searching.
  void finish(const std::string& name, Seconds now, Seconds overhead);
  std::optional<Seconds> last_finish() const { return books_.last_finish; }
  bool is_finished() const;

  std::string to_bytes() const;
  static Ledger from_bytes(std::string_view bytes);  // Throws Error.

 private:
  struct Account {
    Demand demand;
    bool has_begun = false;
    std::optional<Seconds> busy_until{};  // From its claim to its end.
    std::optional<Seconds> overhead{};    // From its end on.
  };

  // What is left for one property and those that have yet to claim.
  struct Remainder {
    Seconds on_the_clock;
    Seconds unclaimed;  // Over all jobs.
    std::vector<Demand> waiting{};
  };

  Remainder remainder_for(const Account& own, Seconds now) const;
  Account& account_of(const std::string& name);
  Seconds usual_overhead() const;

  struct Books {
    Seconds total{};
    std::size_t jobs = 1;  // The most that were seen running at once.
    std::optional<Seconds> last_finish{};
    std::vector<Account> accounts{};
  } books_;
};

}  // namespace coppice::detail
