// The property that this process tests, ready to run.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "coppice/property.hpp"
#include "coverage/source.hpp"
#include "search/search.hpp"
#include "value/building.hpp"
#include "worker/descriptors.hpp"
#include "worker/leaks.hpp"

namespace coppice::detail {

class Subject {
 public:
  // Makes the generators, so set-up must have run. `source` may be null, and a limit of 0 is none.
  // Throws Error.
  Subject(const Property& property, CoverageSource* source, std::uint64_t memory_limit);

  const Spec& arguments() const { return *arguments_; }
  const Shape& shape() const { return *shape_; }

  // Publishes `tree`, builds the arguments from it and runs the body. `tree` is thawed, or stored.
  // Unless it passes, status->incident says why.
  Verdict execute(const Node& tree);

  // The same care for other work that calls the user's generators.
  Verdict guard(const Node& tree, const std::function<void()>& work);

  void schedule_leak_checks(LeakChecks checks) {
    leaks_.schedule(checks);
    count_descriptors_next();
  }
  void count_descriptors_next() { descriptors_.check_next(); }

  // Makes the leak check that a search has put off.
  Verdict check_leaks();

 private:
  void start_run(const Node& tree);
  bool run_body(const Node& tree);
  void repeat(const Node& tree);
  Verdict end_run();
  void check_memory();

  const Property& property_;
  SpecHandle arguments_;
  Property::Generators generators_;
  const Shape* shape_;
  std::uint64_t memory_ceiling_;
  long page_faults_ = 0;
  bool had_incident_ = false;
  LeakWatch leaks_;
  DescriptorWatch descriptors_;
};

// Receives each COPPICE_NOTE while it is set.
extern std::function<void(std::string_view expression, std::string_view value)> on_note;

// After the body: the execution will show no coverage.
void forget_body_coverage();

// Leaves the body after a failed check. It is no std::exception, so that the user's handlers let it pass.
struct CheckFailed {};

}  // namespace coppice::detail
