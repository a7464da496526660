// Replays the checked-in examples of a property, for the runner and for a test binary run alone.
#pragma once

#include <string>
#include <vector>

#include "base/example.hpp"
#include "session/session.hpp"

namespace coppice::detail {

struct ExampleOutcome {
  std::string path;
  Example example;
  std::optional<Replay> replay;  // Absent for a trace with no input, and after an error.
  std::string error;             // It does not load, an assumption rejects it, or a key-frame is unknown.
  bool needs_sanitizer =
      false;  // Its kind is a sanitizer's and this build has none, so the bug may do anything.

  bool fails_elsewhere = false;  // Than at the check that its note names, which is still there.

  bool fails() const { return replay && replay->failure; }
  bool is_accepted() const;                    // It fails in the way that its "known" accepts.
  bool accepts(const Failure& failure) const;  // Whether that looks like the bug that its "known" accepts.
  bool turns_red() const { return fails() && !is_accepted(); }
};

// Is never cut short, except by an interrupt. Tells the session to ignore the bugs of those that fail.
std::vector<ExampleOutcome> replay_examples(Session& session, const TestBinary& binary,
                                            const std::string& property);

// What there is to say of one: its error, failure or notices. Empty if it simply passed.
std::string describe_example(const ExampleOutcome& outcome);

}  // namespace coppice::detail
