// A test binary run without the runner: no database, the examples, and a short search.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "session/test_binary.hpp"

namespace coppice::detail {

// Takes the arguments after the program's name, and returns the exit status.
int run_standalone(std::vector<std::string> arguments);

// The rest are its parts, for a binary whose main() belongs to a test framework. They throw Error.

extern const char* const standalone_usage;

using Flags = std::map<std::string, std::string>;

// Removes the flags of `standalone_usage`, and leaves any other argument.
Flags take_flags(std::vector<std::string>& arguments);

// The one that --property names, or else the only one.
const PropertyInfo& chosen_property(const TestBinary& binary, const Flags& flags);

struct Outcome {
  int exit_status = 0;
  std::string file;  // Of the first failure. May be empty.
  int line = 0;
};

using Say = std::function<void(const std::string&)>;

// Replays the examples and searches, in workers.
Outcome test_alone(const TestBinary& binary, const PropertyInfo& property, const Flags& flags,
                   const Say& say);

// Does --replay in this process, and returns the exit status.
int replay_alone(const TestBinary& binary, const std::string& property, const Flags& flags);

// The exit status of `work`, or 2 after printing its Error.
int reporting_errors(const std::function<int()>& work);

}  // namespace coppice::detail
