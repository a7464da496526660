#include "worker/frameworks.hpp"

#include <algorithm>

#include "worker/incident.hpp"

namespace coppice::detail {
namespace {

std::vector<Framework*>& registered_frameworks() {
  static auto* const all = new std::vector<Framework*>;
  return *all;
}

bool assertions_are_diverted = false;

}  // namespace

constinit std::atomic<unsigned> inputs_until_tidying = 0;

Framework::Framework(std::string_view option) : option(option) { registered_frameworks().push_back(this); }

const std::vector<Framework*>& frameworks() { return registered_frameworks(); }

bool has_framework(std::string_view option) {
  return std::ranges::count(frameworks(), option, &Framework::option) > 0;
}

bool divert_assertions() {
  assertions_are_diverted = std::ranges::all_of(frameworks(), &Framework::divert_assertions);
  return assertions_are_diverted;
}

void tidy_after(unsigned inputs) { inputs_until_tidying.store(inputs, std::memory_order_relaxed); }

void tidy_frameworks() {
  if (!assertions_are_diverted) return;
  for (Framework* framework : frameworks()) framework->tidy();
}

[[gnu::noinline]] void fail_check(std::string_view message, Site site) {
  record_incident(Incident::Kind::check, message, site);
}

void refuse_body(std::string_view message) { record_incident(Incident::Kind::error, message); }

bool completes(void (*step)(void*), void* context) {
  try {
    step(context);
    return true;
  } catch (...) {
    record_exception();
    return false;
  }
}

}  // namespace coppice::detail
