// A failure, as it is reported and stored.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "base/units.hpp"

namespace coppice::detail {

struct Frame {
  std::string function;
  std::string file;  // Or the module and the address, when `line` is 0.
  int line = 0;
};

// Turns an address in a module's ELF file into frames, the innermost inlined one first.
// By itself it knows only the symbol table, so it gives functions but no lines.
class Symbols {
 public:
  virtual ~Symbols() = default;
  virtual std::vector<Frame> resolve(const std::string& module, std::uint64_t address);
};

// What one execution showed of a bug.
struct Symptoms {
  std::string kind;     // check, exception, crash, sanitizer, leak, timeout, memory, exit or flaky.
  std::string message;  // May have several lines.
  std::string file;     // Of the check, or of the user's top frame. May be empty.
  int line = 0;
  std::string identity;      // Equal for failures that are the same bug.
  std::vector<Frame> stack;  // The user's frames.

  std::string output;               // What the body printed.
  std::vector<std::string> story;   // Draws and notes, in order.
  std::vector<std::string> events;  // Key-frames, by first occurrence.

  std::string location() const;  // "file:line", or empty.
};

struct Failure : Symptoms {
  Json input;
  std::string tree;  // Encoded. Empty if no generator tree is known to rebuild the input.
  std::string hash;  // Of the input: the ID is a prefix of it.
  Json unshrunk_input;
  std::string unshrunk_hash;
  std::vector<std::string> notices;

  std::uint64_t found_after_executions = 0;
  Seconds found_after{};
  std::uint64_t shrink_executions = 0;
};

std::string describe_stack(const std::vector<Frame>& stack);  // A line for each of the first few frames.

// Two parts of describe_failure: the place and the message; and the stack and the output.
std::string describe_cause(const Failure& failure);
std::string describe_evidence(const Failure& failure);

// The failure for a person: what went wrong and where, the input as an example that `promote -` can take,
// its story, stack and output. Safe for a terminal. The caller adds a heading and commands.
std::string describe_failure(const Failure& failure, const std::string& target, const std::string& property);

}  // namespace coppice::detail
