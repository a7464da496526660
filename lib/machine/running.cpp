// Runs a state machine on a stream.
//
// In the tree, a step draws the hash of a rule's name, from all the rules, and then the arguments. So it
// keeps its meaning whichever rules can run, and whichever exist. A step that cannot run is dropped. An
// argument's label is its name alone, so it survives a change of rule. A reference is the number of a value
// in its pool, and moves to the nearest one if that value is gone.
//
// Stored, a step is one draw: {"rule": {"argument": value, ...}}.
#include <algorithm>

#include "base/text.hpp"
#include "coppice/check.hpp"
#include "coppice/machine.hpp"
#include "coppice/steering.hpp"
#include "machine/parts.hpp"
#include "machine/step_coverage.hpp"
#include "tree/nodes.hpp"
#include "value/building.hpp"
#include "value/storage_rules.hpp"
#include "value/stream.hpp"

namespace coppice::detail {
namespace {

// A guess: enough that a swarm's favourites are usually found among the rules that can run.
constexpr int max_rule_tries = 16;

// What a call takes must differ from its other arguments. Those that only borrow may be the same.
bool takes_from(const RuleParts& rule, const PoolSlots* pool) {
  return std::ranges::any_of(rule.parameters, [&](const RuleParameter& parameter) {
    return parameter.pool == pool && parameter.use == Use::take;
  });
}

template <class Result>
Result call_users(Callback<Result>& callback, void* const* arguments = nullptr) {
  const UserScope scope;
  return callback.call(arguments);
}

std::string argument_text(const Json& value) {
  const Json* printed = value.find(printed_key);
  return printed != nullptr ? printed->text() : value.pretty();
}

using Progress = RuleTally::Progress;

class MachineRun {
 public:
  MachineRun(MachineParts& machine, const Source& source)
      : machine_(machine), source_(source), stream_(stream_of(source)) {
    define_enumeration(rule_choice_, 64, false, Style::plain);
    for (const auto& rule : machine.rules) {
      if (rule->action == nullptr)
        throw_error(rule->site, concat("the rule \"", rule->name, "\" has no action; end it with does(...)"));
      add_enumerator(rule_choice_, hash_text(rule->name));
      rule->tally = &rule_tallies()[rule->name];
    }
  }

  void run(Site site) {
    end_step();
    if (first_runnable(0) == nullptr) discard_input("a rule of the machine can run at the start", site);
    while (first_runnable(0) != nullptr && stream_.start_call()) {
      const RuleParts* rule = stream_.stored_call() != nullptr ? stored_rule() : drawn_rule();
      if (rule != nullptr && find_arguments(*rule)) {
        call(*rule);
        end_step();
      } else {
        stream_.drop_call();
      }
    }
  }

 private:
  void end_step() {
    for (const auto& invariant : machine_.invariants) call_users(*invariant);
    coverage_.end_step();
  }

  bool can_run(const RuleParts& rule) const {
    for (const RuleParameter& parameter : rule.parameters) {
      if (parameter.pool == nullptr) continue;
      const auto needed = takes_from(rule, parameter.pool)
                              ? std::ranges::count(rule.parameters, parameter.pool, &RuleParameter::pool)
                              : 1;
      if (std::ssize(parameter.pool->live()) >= needed) continue;
      if (rule.tally->progress < Progress::pool_short)
        rule.tally->advance(is_fed(*parameter.pool) ? Progress::pool_short : Progress::pool_unfed,
                            parameter.pool->name());
      return false;
    }
    rule.tally->advance(Progress::precondition_false);
    if (!std::ranges::all_of(rule.preconditions, [](const auto& holds) { return call_users(*holds); }))
      return false;
    rule.tally->advance(Progress::enabled);
    return true;
  }

  bool is_fed(const PoolSlots& pool) const {
    return pool.numbered() > 0 ||
           std::ranges::any_of(machine_.rules, [&](const auto& rule) { return rule->result_pool == &pool; });
  }

  const RuleParts* first_runnable(std::size_t start) const {
    for (std::size_t i = 0; i < machine_.rules.size(); ++i) {
      const RuleParts& rule = *machine_.rules[(start + i) % machine_.rules.size()];
      if (can_run(rule)) return &rule;
    }
    return nullptr;
  }

  const RuleParts* runnable(std::uint64_t name_hash) const {
    const auto found = std::ranges::find(rule_choice_.values, name_hash);
    if (found == rule_choice_.values.end()) return nullptr;
    const RuleParts& rule = *machine_.rules[static_cast<std::size_t>(found - rule_choice_.values.begin())];
    return can_run(rule) ? &rule : nullptr;
  }

  const RuleParts* drawn_rule() {
    if (const auto planned = stream_.planned_scalar(calls_key)) return runnable(*planned);
    if (building.filling != Filling::random) return first_runnable(0);
    const Shape& shape = shape_of(rule_choice_);
    for (int tries = 0; tries < max_rule_tries; ++tries) {
      if (const RuleParts* rule = runnable(building.fill(shape).bits)) return rule;
    }
    return first_runnable(building.random.below(machine_.rules.size()));
  }

  const RuleParts* stored_rule() const {
    const auto& [name, arguments] = *stream_.stored_call();
    const auto rule = std::ranges::find_if(machine_.rules,
                                           [&name = name](const auto& known) { return known->name == name; });
    if (rule == machine_.rules.end()) {
      stream_.call_changed_meaning("was skipped, since no rule has that name");
      return nullptr;
    }
    if (!can_run(**rule)) {
      stream_.call_diverged("was skipped, since its precondition does not hold");
      return nullptr;
    }
    for (const auto& [key, value] : arguments.members()) {
      if (std::ranges::count((*rule)->parameters, key, &RuleParameter::name) == 0)
        stream_.call_changed_meaning(concat("has an argument \"", key, "\" that its rule does not take"));
    }
    return rule->get();
  }

  // False if a condition on the arguments rules the call out.
  bool find_arguments(const RuleParts& rule) {
    stream_.record_scalar(calls_key, rule_choice_, hash_text(rule.name));
    values_.clear();
    numbers_.clear();
    for (const RuleParameter& parameter : rule.parameters) {
      const PoolSlots::Slot slot = parameter.pool != nullptr
                                       ? pick(rule, parameter)
                                       : PoolSlots::Slot{0, parameter.drawer->draw(source_, parameter.name)};
      values_.push_back(slot.value);
      numbers_.push_back(slot.number);
    }
    const bool allowed = std::ranges::all_of(
        rule.argument_conditions, [&](const auto& holds) { return call_users(*holds, values_.data()); });
    if (!allowed && stream_.stored_call() != nullptr)
      stream_.call_diverged("was skipped, since its precondition does not hold");
    rule.tally->advance(allowed ? Progress::ran : Progress::arguments_refused);
    return allowed;
  }

  PoolSlots::Slot pick(const RuleParts& rule, const RuleParameter& parameter) {
    const PoolSlots& pool = *parameter.pool;
    const std::span<const PoolSlots::Slot> live = pool.live();
    const std::optional<std::size_t> wanted = wanted_number(parameter);
    const auto nearest = std::ranges::lower_bound(live, wanted.value_or(0), {}, &PoolSlots::Slot::number);
    std::size_t index = std::min(static_cast<std::size_t>(nearest - live.begin()), live.size() - 1);
    if (takes_from(rule, &pool)) {
      while (std::ranges::count(values_, live[index].value) > 0) index = (index + 1) % live.size();
    }
    const PoolSlots::Slot slot = live[index];
    if (stream_.stored_call() != nullptr && wanted != slot.number)
      stream_.call_diverged(
          concat("was given ", pool.name_of(slot.number), " as its \"", parameter.name, '"'));

    Spec numbers;
    define_integer(numbers, 32, false, 0, pool.numbered() - 1);
    stream_.record_scalar(reference_label(pool), numbers, slot.number);
    if (stream_.wants_values()) stream_.add_call_argument(parameter.name, pool.name_of(slot.number));
    return slot;
  }

  std::optional<std::size_t> wanted_number(const RuleParameter& parameter) {
    const PoolSlots& pool = *parameter.pool;
    if (const Json::Member* stored = stream_.stored_call()) {
      const Json* name = stored->second.find(parameter.name);
      for (const PoolSlots::Slot& slot : pool.live()) {
        if (name != nullptr && *name == Json(pool.name_of(slot.number))) return slot.number;
      }
      return std::nullopt;
    }
    if (const auto planned = stream_.planned_scalar(reference_label(pool))) return planned;
    if (building.filling != Filling::random) return std::nullopt;
    // Bugs tend to need several calls on one value, so the newest is a favourite.
    return (building.random.one_in(3) ? pool.live().back()
                                      : pool.live()[building.random.below(pool.live().size())])
        .number;
  }

  // One label to a pool lets the shrinker renumber its references together.
  static std::string reference_label(const PoolSlots& pool) { return concat('&', pool.name()); }

  void call(const RuleParts& rule) {
    const std::size_t result = rule.result_pool != nullptr ? rule.result_pool->reserve() : 0;
    const Json arguments = stream_.keep_call(rule.name);
    if (notes_wanted()) add_note("", program_line(rule, arguments, result));
    std::vector<PoolSlots::Owned> taken;
    for (std::size_t i = 0; i < rule.parameters.size(); ++i) {
      if (rule.parameters[i].use == Use::take) taken.push_back(rule.parameters[i].pool->take(numbers_[i]));
    }
    if (void* value = call_users(*rule.action, values_.data())) rule.result_pool->fill(result, value);
  }

  static std::string program_line(const RuleParts& rule, const Json& arguments, std::size_t result) {
    std::vector<std::string> texts;
    for (const RuleParameter& parameter : rule.parameters) {
      if (const Json* value = arguments.find(parameter.name))
        texts.push_back(
            concat(parameter.name, ": ", parameter.pool != nullptr ? value->text() : argument_text(*value)));
    }
    return concat(rule.result_pool != nullptr ? rule.result_pool->name_of(result) + " = " : "", rule.name,
                  '(', join(texts, ", "), ')');
  }

  MachineParts& machine_;
  const Source& source_;
  Stream& stream_;
  Spec rule_choice_;
  StepCoverage coverage_;
  std::vector<void*> values_;         // The arguments of the call under way,
  std::vector<std::size_t> numbers_;  // and the numbers of those that are in pools.
};

}  // namespace

RuleTallies& rule_tallies() {
  static auto* const tallies = new RuleTallies;
  return *tallies;
}

}  // namespace coppice::detail

void coppice::Machine::run(const Source& source, detail::Site site) {
  const detail::EngineScope scope;
  if (parts_->rules.empty()) throw_error(site, "this machine has no rules; declare them before run()");
  detail::MachineRun(*parts_, source).run(site);
}
