#include "machine/parts.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "coppice/machine.hpp"
#include "coppice/steering.hpp"

namespace coppice::detail {
namespace {

void add_parameter(RuleParts& rule, RuleParameter parameter) {
  if (std::ranges::count(rule.parameters, parameter.name, &RuleParameter::name) > 0) {
    throw_error(rule.site, concat("the rule \"", rule.name, "\" has two arguments called \"", parameter.name,
                                  "\"; rename one"));
  }
  rule.parameters.push_back(std::move(parameter));
}

}  // namespace

struct PoolSlots::Live : std::vector<Slot> {};

PoolSlots::PoolSlots(std::string_view name, void (*destroy)(void*))
    : name_(name), destroy_(destroy), live_(std::make_unique<Live>()) {}

PoolSlots::~PoolSlots() {
  while (!live_->empty()) take(live_->back().number);
}

std::span<const PoolSlots::Slot> PoolSlots::live() const { return *live_; }

std::string PoolSlots::name_of(std::size_t number) const { return concat(name_, number + 1); }

void PoolSlots::fill(std::size_t number, void* value) {
  live_->insert(std::ranges::lower_bound(*live_, number, {}, &Slot::number), {number, value});
}

void PoolSlots::add_aloud(void* value) {
  const EngineScope scope;
  if (notes_wanted()) add_note("", concat(name_of(numbered_), " is added"));
  fill(reserve(), value);
}

PoolSlots::Owned PoolSlots::take(std::size_t number) {
  const auto slot = std::ranges::lower_bound(*live_, number, {}, &Slot::number);
  Owned value(slot->value, destroy_);
  live_->erase(slot);
  return value;
}

void add_drawn_parameter(RuleParts& rule, std::string_view name, Drawer* drawer) {
  add_parameter(rule, {std::string(name), std::unique_ptr<Drawer>(drawer)});
}

void add_pooled_parameter(RuleParts& rule, std::string_view name, PoolSlots& pool, Use use) {
  add_parameter(rule, {std::string(name), nullptr, &pool, use});
}

void set_result_pool(RuleParts& rule, PoolSlots& pool) { rule.result_pool = &pool; }
void add_precondition(RuleParts& rule, Callback<bool>* holds) { rule.preconditions.emplace_back(holds); }
void add_argument_condition(RuleParts& rule, Callback<bool>* holds) {
  rule.argument_conditions.emplace_back(holds);
}
void set_action(RuleParts& rule, Callback<void*>* action) { rule.action.reset(action); }
void add_invariant(MachineParts& machine, Callback<void>* check) { machine.invariants.emplace_back(check); }

}  // namespace coppice::detail

namespace coppice {

Machine::Machine() : parts_(std::make_unique<detail::MachineParts>()) {}
Machine::~Machine() = default;

detail::Rule<void> Machine::rule(std::string_view name, detail::Site site) {
  for (const auto& rule : parts_->rules) {
    if (rule->name == name)
      throw_error(site, detail::concat("two rules are called \"", name, "\"; rename one"));
  }
  detail::RuleParts& rule = *parts_->rules.emplace_back(std::make_unique<detail::RuleParts>());
  rule.name = name;
  rule.site = site;
  return detail::Rule<void>(rule);
}

}  // namespace coppice
