// The seam between the engine and a test framework that owns main().
//
// Each property has a case in the framework, which calls run_case(). The binary is linked with --wrap=main,
// so the engine sees the command line first, and has the framework's main() go to the case that it needs.
// Workers therefore start inside the case, after the framework's own fixtures.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "coppice/property.hpp"

namespace coppice::detail {

struct FrameworkCase {
  std::string name;
  std::string selector;  // The argument that makes the binary run this case and no other.
  std::vector<std::string> labels;
  bool enabled = true;
  const Property* property = nullptr;  // Null for an ordinary case.
};

// Constructing one makes it this binary's framework. It must have static storage.
class Framework {
 public:
  Framework();
  virtual ~Framework() = default;

  // The property's case. One that was declared without a case gets one now.
  virtual FrameworkCase case_of(const Property& property) = 0;

  // This process is no test run. Keeps the framework from writing reports and from catching signals, and
  // returns the arguments that its main() needs for that.
  virtual std::vector<std::string> step_aside() = 0;

  // Has the framework's main() call list_cases() as soon as it knows them, before any fixture.
  virtual void request_cases() = 0;

  // Called in a case. From now on a failed assertion calls fail_check(), and nothing is logged.
  // Returns false, and changes nothing, if a fixture has failed already.
  virtual bool divert_assertions() = 0;

  // Called in a case, once, with all there is to say about its property.
  virtual void report(bool passed, const std::string& text, Site site) = 0;
};

// What the adapter calls.

void run_case(const Property& property);
[[noreturn]] void list_cases(const std::vector<FrameworkCase>& cases);

// Fails this execution, and returns. It shares its name with COPPICE_CHECK's, where a debugger stops.
void fail_check(std::string_view message, Site site);

// Fails this execution with the exception that is being handled, so that no later failure can hide it.
void fail_with_current_exception();

}  // namespace coppice::detail
