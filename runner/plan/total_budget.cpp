// The first runner of a `ctest` run works out what every selected property needs, while the others wait.
#include "runner/plan/total_budget.hpp"

#include <unistd.h>

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "runner/aim/line_reach.hpp"
#include "runner/plan/formula.hpp"
#include "runner/plan/outlook.hpp"
#include "runner/system/console.hpp"
#include "runner/system/system.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_ledger_bytes = std::size_t{64} << 20;
constexpr std::size_t runs_looked_back = 8;

std::string account_name(const TestBinary& binary, const std::string& property) {
  return concat(binary.target(), '.', property);
}

// Goes by the property's last run on this branch.
double change_weight(Archive& archive, const PropertyKey& key) {
  std::vector<RunRecord> runs;
  archive.read([&](Store& store) { runs = store.runs().recent(key, runs_looked_back); });
  for (const RunRecord& run : runs) {
    if (run.executions == 0 || run.revision.branch != archive.revision().branch) continue;
    return LineReach::of_run(run).run_count() > 0 ? weight_of_reaching : 1;
  }
  return 1;
}

Demand demand_of(const TestBinary& binary, const std::string& property, const Arguments& arguments,
                 Archive& archive) {
  const Budget budget = read_budget(arguments, binary.configured_for(property));
  const PropertyKey key{binary.target(), property};
  Demand demand{account_name(binary, property)};
  std::vector<KnownTrace> traces = checked_in_traces(binary.settings.get("examples"), key);
  archive.read([&](Store& store) {
    add_stored_knowledge(traces, key, store, archive.history(), &binary);
    for (const RunRecord& last : store.runs().recent(key, 1)) {
      const Json* replay = last.details.find("replay_seconds");
      if (replay != nullptr && replay->is_number())
        demand.replay = Seconds(std::max(replay->as_double(), 0.0));
    }
  });
  demand.need = next_budget(budget, traces);
  demand.can_grow = budget.is_auto();
  demand.weight = change_weight(archive, key);
  return demand;
}

}  // namespace

TotalBudget::TotalBudget(const Arguments& arguments, const TestBinary& binary,
                         const std::vector<PropertyInfo>& properties, Archive& archive,
                         Clock::time_point start)
    : binary_(binary),
      archive_(archive),
      total_(read_budget(arguments, binary).total.value_or(Seconds::zero())),
      start_(start),
      overhead_since_(start),
      ledger_(total_, {}),
      ctest_(CtestRun::find()) {
  for (const PropertyInfo& property : properties)
    own_.push_back(demand_of(binary, property.name, arguments, archive));
  ledger_ = Ledger(total_, own_);
  if (ctest_) start_ = Clock::now() - std::chrono::duration_cast<Clock::duration>(ctest_->age());
  if (!own_.empty()) update([&](Ledger& ledger) { ledger.begin(own_.front().name); });
}

std::vector<Demand> TotalBudget::demands_of_ctest() {
  std::map<std::string, std::vector<std::string>> selected;  // By binary.
  for (const SelectedTest& test : ctest_->selection(binary_.settings.get("source_dir")))
    selected[test.binary].push_back(test.property);

  std::vector<Demand> demands;
  for (const auto& [path, names] : selected) {
    try {
      const TestBinary binary = path == binary_.path ? binary_ : TestBinary::load(path);
      for (const PropertyInfo& property : binary.properties) {
        const auto selects = [&](const std::string& name) { return name.empty() || name == property.name; };
        if (std::any_of(names.begin(), names.end(), selects))
          demands.push_back(demand_of(binary, property.name, {}, archive_));
      }
    } catch (const Error&) {
      continue;  // Its own tests will say so, and take no time.
    }
  }
  return demands;
}

void TotalBudget::update(const std::function<void(Ledger&)>& change) {
  if (!ctest_) return change(ledger_);
  try {
    const Clock::time_point began = Clock::now();
    const std::string path = ctest_->private_path(".ledger");
    const FileLock lock(path);
    const std::string text = read_file(path, max_ledger_bytes);
    ledger_ = text.empty() ? Ledger(total_, demands_of_ctest()) : Ledger::from_bytes(text);
    overhead_since_ += Clock::now() - began;  // Later runners will not have this to do.
    change(ledger_);
    write_plain_file(path, ledger_.to_bytes());
    if (ledger_.is_finished()) unlink(path.c_str());
  } catch (const Error& error) {
    print_warning(
        concat(error.what(),
               ". COPPICE_TOTAL_BUDGET still holds, but the tests after this one may get little of it."));
    ctest_.reset();
    change(ledger_);
  }
}

Seconds TotalBudget::claim(const PropertyInfo& property, double change_weight) {
  const std::string name = account_name(binary_, property.name);
  Demand demand =
      *std::find_if(own_.begin(), own_.end(), [&](const Demand& own) { return own.name == name; });
  demand.weight = change_weight;
  const Seconds launched = overhead_since_ - start_;
  Seconds share{};
  update([&](Ledger& ledger) {
    if (const auto freed = ledger.last_finish())
      launch_time_ = std::max<Seconds>(launched - *freed, Seconds::zero());
    share = ledger.claim(demand, Clock::now() - start_, std::max<std::size_t>(ledger.running(), 1));
  });
  return share;
}

Seconds TotalBudget::claim_surplus(const PropertyInfo& property) {
  Seconds share{};
  update([&](Ledger& ledger) {
    share = ledger.claim_surplus(account_name(binary_, property.name), Clock::now() - start_);
  });
  return share;
}

void TotalBudget::finish(const PropertyInfo& property, Seconds accounted) {
  update([&](Ledger& ledger) {
    const Seconds overhead = launch_time_ + (Clock::now() - overhead_since_) - accounted;
    ledger.finish(account_name(binary_, property.name), Clock::now() - start_,
                  std::max(overhead, Seconds::zero()));
  });
  overhead_since_ = Clock::now();
}

}  // namespace coppice::detail
