// A state machine as it was declared.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "coppice/detail/rules.hpp"
#include "machine/rule_tally.hpp"

namespace coppice::detail {

struct RuleParameter {
  std::string name;
  std::unique_ptr<Drawer> drawer;  // Or else it comes from the pool.
  PoolSlots* pool = nullptr;
  Use use = Use::borrow;
};

struct RuleParts {
  std::string name;
  Site site;
  std::vector<RuleParameter> parameters;
  std::vector<std::unique_ptr<Callback<bool>>> preconditions;
  std::vector<std::unique_ptr<Callback<bool>>> argument_conditions;
  PoolSlots* result_pool = nullptr;
  std::unique_ptr<Callback<void*>> action;
  RuleTally* tally = nullptr;  // While the machine runs.
};

struct MachineParts {
  std::vector<std::unique_ptr<RuleParts>> rules;
  std::vector<std::unique_ptr<Callback<void>>> invariants;
};

}  // namespace coppice::detail
