#include "session/failure.hpp"

#include "base/example.hpp"
#include "base/text.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t shown_frames = 12;
constexpr std::size_t shown_story_lines = 400;
constexpr std::size_t shown_output_bytes = 8000;

std::string section(std::string_view title, std::string_view body) {
  while (body.ends_with('\n')) body.remove_suffix(1);
  return body.empty() ? "" : concat('\n', title, ":\n", indent(printable(body), "  "), '\n');
}

std::string story_text(const std::vector<std::string>& story) {
  const std::size_t skipped = story.size() - std::min(story.size(), shown_story_lines);
  const std::string rest = join({story.begin() + static_cast<std::ptrdiff_t>(skipped), story.end()}, "\n");
  return skipped > 0 ? concat("(", plural(skipped, "earlier line"), ")\n", rest) : rest;
}

std::string output_text(const std::string& output) {
  if (output.size() <= shown_output_bytes) return output;
  return concat("(", plural(output.size() - shown_output_bytes, "earlier byte"), ")\n",
                output.substr(output.size() - shown_output_bytes));
}

}  // namespace

std::string Symptoms::location() const { return file.empty() ? "" : concat(file, ':', line); }

std::string describe_stack(const std::vector<Frame>& stack) {
  std::string text;
  std::size_t shown = 0;
  std::size_t next = 0;
  for (; next < stack.size() && shown < shown_frames; ++shown) {
    const Frame& frame = stack[next];
    const std::size_t first = next;
    while (next < stack.size() && stack[next].function == frame.function && stack[next].line == frame.line)
      ++next;
    text += concat(frame.function,
                   frame.line != 0 ? concat(" at ", frame.file, ':', frame.line) : concat(" in ", frame.file),
                   next - first > 1 ? concat(" (", next - first, " times)") : "", '\n');
  }
  return next < stack.size() ? text + "..." : text;
}

std::string describe_cause(const Failure& failure) {
  return printable(concat(failure.location(), failure.file.empty() ? "" : ": ", failure.message, '\n'));
}

std::string describe_evidence(const Failure& failure) {
  return section("Stack", describe_stack(failure.stack)) + section("Output", output_text(failure.output));
}

std::string describe_failure(const Failure& failure, const std::string& target, const std::string& property) {
  Example example;
  example.target = target;
  example.property = property;
  example.input = failure.input;
  return concat(describe_cause(failure), '\n', example.to_json().pretty(), '\n',
                section("What happened", story_text(failure.story)), describe_evidence(failure),
                section("Note", join(failure.notices, "\n")));
}

}  // namespace coppice::detail
