// Divides by weighted need, and passes on what a property cannot use.
#include "runner/budget/ledger.hpp"

#include <algorithm>

#include "runner/report/json_report.hpp"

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

std::optional<Seconds> time_from(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(Seconds(json.as_double()));
}

}  // namespace

Ledger::Ledger(Seconds total, const std::vector<Demand>& demands) : total_(total) {
  for (const Demand& demand : demands) account_of(demand.name).demand = demand;
}

Ledger::Account& Ledger::account_of(const std::string& name) {
  const auto found = std::find_if(accounts_.begin(), accounts_.end(),
                                  [&](const Account& account) { return account.demand.name == name; });
  return found != accounts_.end() ? *found : accounts_.emplace_back(Account{{name}});
}

// The median, since shrinking a failure is no sign of what the others will take.
Seconds Ledger::usual_overhead() const {
  std::vector<Seconds> overheads;
  for (const Account& account : accounts_) {
    if (account.overhead) overheads.push_back(*account.overhead);
  }
  std::sort(overheads.begin(), overheads.end());
  return overheads.empty() ? assumed_overhead : overheads[(overheads.size() - 1) / 2];
}

Seconds Ledger::claim(const Demand& demand, Seconds now, std::size_t running) {
  jobs_ = std::max(jobs_, running);
  const Seconds overhead = usual_overhead();
  const Seconds left = total_ - now - overhead / 2;  // About half of its own overhead is still to come.
  Account& own = account_of(demand.name) = {demand};

  Seconds unclaimed = left * static_cast<double>(jobs_);
  std::vector<Demand> waiting;
  for (const Account& account : accounts_) {
    if (&account == &own || account.overhead) continue;
    if (account.busy_until) {
      unclaimed -= std::max(*account.busy_until - now, Seconds::zero());
    } else {
      unclaimed -= overhead + account.demand.replay;
      waiting.push_back(account.demand);
    }
  }
  Seconds fair = share_of(std::max(unclaimed, Seconds::zero()), demand, waiting);
  const bool grows = demand.can_grow && demand.weight > 1;
  if (grows && fair > demand.need)
    fair = demand.need + (fair - demand.need) * part_of_surplus(demand, waiting);
  const Seconds share = std::max(std::min(fair, left), std::min(least_search_time, total_));
  own.busy_until = now + (grows ? share : std::min(share, demand.need));
  return share;
}

void Ledger::finish(const std::string& name, Seconds now, Seconds overhead) {
  account_of(name).overhead = overhead;
  last_finish_ = now;
}

bool Ledger::is_finished() const {
  return std::all_of(accounts_.begin(), accounts_.end(),
                     [](const Account& account) { return account.overhead.has_value(); });
}

Json Ledger::to_json() const {
  Json accounts = Json::array();
  for (const auto& [demand, busy_until, overhead] : accounts_) {
    accounts.push(Json::object({{"name", demand.name},
                                {"need", demand.need.count()},
                                {"weight", demand.weight},
                                {"replay", demand.replay.count()},
                                {"can_grow", demand.can_grow},
                                {"busy_until", seconds_or_null(busy_until)},
                                {"overhead", seconds_or_null(overhead)}}));
  }
  return Json::object({{"total", total_.count()},
                       {"jobs", jobs_},
                       {"last_finish", seconds_or_null(last_finish_)},
                       {"accounts", accounts}});
}

Ledger Ledger::from_json(const Json& json) {
  Ledger ledger(Seconds(json.at("total").as_double()), {});
  ledger.jobs_ = json.at("jobs").as_uint();
  ledger.last_finish_ = time_from(json.at("last_finish"));
  for (const Json& row : json.at("accounts").items()) {
    const Demand demand{row.at("name").text(), Seconds(row.at("need").as_double()),
                        row.at("weight").as_double(), Seconds(row.at("replay").as_double()),
                        row.at("can_grow").as_bool()};
    ledger.accounts_.push_back({demand, time_from(row.at("busy_until")), time_from(row.at("overhead"))});
  }
  return ledger;
}

}  // namespace coppice::detail
