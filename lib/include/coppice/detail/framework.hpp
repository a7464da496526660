// The seam between the engine and a test framework that owns main().
//
// add_property_test compiles an adapter from <coppice/adapters/> into the test. Each property has a case in
// the framework, which calls run_case(). The binary is linked with --wrap=main, so the engine sees the
// command line first, and has the framework's main() go to the case that it needs. Workers therefore start
// inside the case, after the framework's own fixtures.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "coppice/detail/registration.hpp"

namespace coppice::detail {

struct FrameworkCase {
  std::string name;      // For CTest.
  std::string selector;  // The argument that makes the binary run this case and no other.
  std::vector<std::string> labels;
  bool enabled = true;
  const Property* property = nullptr;  // Null for an ordinary case.
};

enum class CaseResult : std::uint8_t { passed, skipped, failed };

// The first to be constructed runs the cases. A later one is there for its mocks, and is asked only to divert
// its assertions and to tidy. None is ever destroyed.
class Framework {
 public:
  explicit Framework(std::string_view option);
  virtual ~Framework() = default;

  const std::string_view option;  // Its name for add_property_test.

  // Stands in for a main() that the test lacks.
  virtual int run(int argc, char** argv) = 0;

  // Called once for each property, before main(). Makes its case, unless it was declared with one.
  virtual FrameworkCase adopt(const Property& property) = 0;

  // This process is no test run. Keeps the framework from writing reports and from catching signals, and
  // returns the arguments that its main() needs for that.
  virtual std::vector<std::string> step_aside() = 0;

  // Has the framework's main() call list_cases() as soon as it knows them, before any fixture. Returns more
  // arguments.
  virtual std::vector<std::string> request_cases() = 0;

  // Has the framework call note_skip() if it skips the one case that it is to run.
  virtual void watch_for_skip() {}

  // Called in a case. From now on a failed assertion calls fail_check(), and nothing is logged.
  // Returns false if a fixture has failed already.
  virtual bool divert_assertions() = 0;

  // Between two inputs: makes the framework forget the first. It is called when tidy_after() asks for it,
  // before an execution that is reported, and after the last.
  virtual void tidy() {}

  // Called in a case, once, with all there is to say about its property. `site` lasts as long as the program.
  virtual void report(CaseResult result, const std::string& text, Site site) = 0;
};

// What an adapter calls.

void run_case(const Property& property);
[[noreturn]] void list_cases(const std::vector<FrameworkCase>& cases);
std::string target_name();

// `exit_status` is the one with which the framework will end, if nothing fails.
void note_skip(std::string_view reason, int exit_status);

void tidy_after(unsigned inputs);

// Fails this execution, and returns. It shares its name with COPPICE_CHECK's, where a debugger stops.
void fail_check(std::string_view message, Site site);

// The body uses something that cannot work there, so the run is an error.
void refuse_body(std::string_view message);

// What fixtures call.

bool has_framework(std::string_view option);
void tidy_frameworks();

// Returns false if `step` throws. The exception fails the execution now, so that no later failure can hide
// it.
bool completes(void (*step)(void*), void* context);

}  // namespace coppice::detail
