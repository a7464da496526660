#include "worker/hooks.hpp"

#include <utility>

#include "coppice/detail/scopes.hpp"
#include "coppice/lifecycle.hpp"
#include "worker/incident.hpp"

namespace coppice::detail {
namespace {

constinit const Hook* last_hook = nullptr;

// It is no std::exception, so that the user's handlers let it pass.
struct LeftBySkip {};

void run_setups_up_to(const Hook* hook) {
  if (hook == nullptr) return;
  run_setups_up_to(hook->next);
  if (hook->moment == Hook::Moment::setup) hook->run();
}

}  // namespace

Hook::Hook(Moment moment, void (*run)()) : moment(moment), run(run), next(std::exchange(last_hook, this)) {}

void forget_hooks() { last_hook = nullptr; }

void run_setups() {
  const UserScope scope;
  run_setups_up_to(last_hook);
}

void run_teardowns() {
  const UserScope scope;
  for (const Hook* hook = last_hook; hook != nullptr; hook = hook->next) {
    if (hook->moment == Hook::Moment::teardown) hook->run();
  }
}

void record_skip(std::string_view reason, Site site) {
  record_incident(Incident::Kind::skipped, reason, site);
}

void skip_property(std::string_view reason, Site site) {
  record_skip(reason, site);
  throw LeftBySkip{};
}

}  // namespace coppice::detail
