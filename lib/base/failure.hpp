// A failure, as it is reported and stored.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <optional>
#include "base/json.hpp"
#include "base/revision.hpp"
#include "base/units.hpp"

namespace coppice::detail {

struct Frame {
  std::string function;
  std::string file;  // Or the module and the address, when `line` is 0.
  int line = 0;
};

// A coverage point or a call: an address in a module's ELF file.
struct CodePoint {
  std::string module;
  std::uint64_t address = 0;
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

  std::string headline() const;  // The start of the message, as `promote` notes it.
  std::string location() const;  // "file:line", or empty.
};

// What runs of a failure's neighbours have shown. Each is empty where the evidence is weak.
struct Explanation {
  std::vector<std::string> free;  // JSON pointers to the parts of the input whose values do not matter.
  std::string nearest_pass;       // The least change with which it passes, in words.
  std::vector<Frame> suspects;    // What failing runs go through, and similar passing ones seldom do.
};

struct Failure : Symptoms {
  PropertyKey key;
  Json input;
  std::string tree;  // Encoded. Empty if no generator tree is known to rebuild the input.
  std::string hash;  // Of the key and the input: the ID is a prefix of it.
  std::vector<std::string> notices;
  std::optional<Json> unshrunk;      // The input as it was found, if that was another.
  std::vector<std::string> aliases;  // The hashes of the inputs that were shrunk to this one, oldest first.
  std::uint64_t executions_to_appear = 0;  // Of one that its input alone does not repeat. Otherwise 0.
  std::string unlike_known;  // Why it is not the accepted bug whose identity it has. Otherwise empty.

  // How this run came by it.
  Explanation explanation;
  enum class Source : std::uint8_t { search, example, database };
  Source source = Source::search;
  std::string example_path;
  std::string origin;                // Of a stored one: where it was first found, in words.
  std::optional<std::string> known;  // Why this bug is accepted for now.
  bool saved = false;                // Whether its ID resolves in the database.
  std::uint64_t found_after_executions = 0;
  Seconds found_after{};
  std::uint64_t shrink_executions = 0;

  // What only the database knows.
  Revision found_in;
  Timestamp found_at = 0;
  std::string renamed_to;  // The hash of its copy under the names that the code has since.

  void set_input(Json value);               // And the hash. The key comes first.
  std::vector<std::string> hashes() const;  // The aliases, then the hash.
  bool is_flaky() const { return kind == "flaky" || executions_to_appear > 0; }
};

std::string describe_stack(const std::vector<Frame>& stack);  // A line for each of the first few frames.

// Two parts of describe_failure: the place and the message; and the stack and the output.
std::string describe_cause(const Failure& failure);
std::string describe_evidence(const Failure& failure);

// The failure for a person: what went wrong and where, the input as an example that `promote -` can take,
// its story, stack and output. Safe for a terminal. The caller adds a heading and commands.
std::string describe_failure(const Failure& failure);

}  // namespace coppice::detail
