// Divides by weighted need, and passes on what a property cannot use.
#include "runner/plan/ledger.hpp"

#include <algorithm>

#include "base/wire.hpp"

namespace coppice::detail {
namespace {

// Divided evenly, so that a property that needs a second is not starved beside one that needs an hour. A
// guess.
constexpr double even_part = 0.25;

// Until one has been measured.
constexpr Seconds assumed_overhead{0.03};

Seconds share_of(Seconds time, const Demand& own, std::vector<Demand> others) {
  const auto merit = [](const Demand& demand) { return demand.need.count() * demand.weight; };
  double merits = merit(own);
  for (const Demand& other : others) merits += merit(other);
  if (merits <= 0) return time;
  const double even = even_part / static_cast<double>(others.size() + 1);
  const auto part = [&](const Demand& demand) { return even + (1 - even_part) * merit(demand) / merits; };

  // Those whom their part would satisfy soonest come first, and leave the excess to the rest.
  std::sort(others.begin(), others.end(),
            [&](const Demand& a, const Demand& b) { return a.need / part(a) < b.need / part(b); });
  double parts = 1;
  for (const Demand& other : others) {
    time -= std::min(other.need, time * part(other) / parts);
    parts -= part(other);
  }
  return time;
}

// Whether the others reach changed code is only a guess until they run.
double part_of_surplus(const Demand& own, const std::vector<Demand>& others) {
  double weights = own.weight;
  for (const Demand& other : others) weights += other.can_grow ? other.weight : 0;
  return own.weight / weights;
}

}  // namespace

Ledger::Ledger(Seconds total, const std::vector<Demand>& demands) : books_{total} {
  for (const Demand& demand : demands) account_of(demand.name).demand = demand;
}

Ledger::Account& Ledger::account_of(const std::string& name) {
  for (Account& account : books_.accounts) {
    if (account.demand.name == name) return account;
  }
  return books_.accounts.emplace_back(Account{{name}});
}

// The median, since shrinking a failure is no sign of what the others will take.
Seconds Ledger::usual_overhead() const {
  std::vector<Seconds> overheads;
  for (const Account& account : books_.accounts) {
    if (account.overhead) overheads.push_back(*account.overhead);
  }
  std::sort(overheads.begin(), overheads.end());
  return overheads.empty() ? assumed_overhead : overheads[(overheads.size() - 1) / 2];
}

void Ledger::begin(const std::string& name) {
  account_of(name).has_begun = true;
  account_of(name).overhead.reset();  // `ctest --repeat` runs it again.
}

std::size_t Ledger::running() const {
  return static_cast<std::size_t>(std::ranges::count_if(
      books_.accounts, [](const Account& account) { return account.has_begun && !account.overhead; }));
}

Ledger::Remainder Ledger::remainder_for(const Account& own, Seconds now) const {
  const Seconds overhead = usual_overhead();
  const Seconds left = books_.total - now - overhead / 2;  // About half of its own overhead is still to come.
  Remainder rest{left, left * static_cast<double>(books_.jobs)};
  for (const Account& account : books_.accounts) {
    if (&account == &own || account.overhead) continue;
    if (account.busy_until) {
      rest.unclaimed -= std::max(*account.busy_until - now, Seconds::zero());
    } else {
      rest.unclaimed -= overhead + account.demand.replay;
      rest.waiting.push_back(account.demand);
    }
  }
  return rest;
}

Seconds Ledger::claim(const Demand& demand, Seconds now, std::size_t running) {
  books_.jobs = std::max(books_.jobs, running);
  Account& own = account_of(demand.name) = {demand, true};
  const auto [left, unclaimed, waiting] = remainder_for(own, now);
  Seconds fair = share_of(std::max(unclaimed, Seconds::zero()), demand, waiting);
  const bool grows = demand.can_grow && demand.weight > 1;
  if (grows && fair > demand.need)
    fair = demand.need + (fair - demand.need) * part_of_surplus(demand, waiting);
  const Seconds share = std::max(std::min(fair, left), std::min(least_search_time, books_.total));
  own.busy_until = now + (grows ? share : std::min(share, demand.need));
  return share;
}

Seconds Ledger::claim_surplus(const std::string& name, Seconds now) {
  Account& own = account_of(name);
  auto [left, surplus, waiting] = remainder_for(own, now);
  for (const Demand& other : waiting) surplus -= other.need;
  const Seconds share =
      std::max(std::min(surplus * part_of_surplus(own.demand, waiting), left), Seconds::zero());
  own.busy_until = now + share;
  return share;
}

void Ledger::finish(const std::string& name, Seconds now, Seconds overhead) {
  account_of(name).overhead = overhead;
  books_.last_finish = now;
}

bool Ledger::is_finished() const {
  return std::ranges::all_of(books_.accounts,
                             [](const Account& account) { return account.overhead.has_value(); });
}

std::string Ledger::to_bytes() const { return to_wire(books_); }

Ledger Ledger::from_bytes(std::string_view bytes) {
  Ledger ledger({}, {});
  ledger.books_ = from_wire<Books>(bytes);
  return ledger;
}

}  // namespace coppice::detail
