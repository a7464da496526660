#include "base/failure.hpp"

#include "base/example.hpp"
#include "base/failure_id.hpp"
#include "base/text.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t shown_frames = 12;
constexpr std::size_t shown_free_parts = 8;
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

std::string explanation_text(const Explanation& explanation) {
  std::vector<std::string> lines;
  if (!explanation.nearest_pass.empty()) lines.push_back(concat("It passes ", explanation.nearest_pass, '.'));
  if (!explanation.free.empty()) {
    std::vector<std::string> shown = explanation.free;
    if (shown.size() > shown_free_parts) {
      shown.resize(shown_free_parts);
      shown.push_back(concat(explanation.free.size() - shown_free_parts, " more"));
    }
    lines.push_back(concat("It failed with every value tried for ", join(shown, ", "), '.'));
  }
  for (const Frame& frame : explanation.suspects)
    lines.push_back(concat("Suspect: ", frame.function, " at ", frame.file, ':', frame.line));
  return join(lines, "\n");
}

}  // namespace

std::string Symptoms::location() const { return file.empty() ? "" : concat(file, ':', line); }

std::string Symptoms::headline() const {
  return excerpt(std::string_view(message).substr(0, message.find('\n')), 200);
}

void Failure::set_input(Json value) {
  input = std::move(value);
  hash = failure_hash(key.target, key.property, input);
}

std::vector<std::string> Failure::hashes() const {
  std::vector<std::string> all = aliases;
  all.push_back(hash);
  return all;
}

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

std::string describe_failure(const Failure& failure) {
  Example example;
  example.target = failure.key.target;
  example.property = failure.key.property;
  example.kind = failure.kind;
  example.input = failure.input;
  std::vector<std::string> notices = failure.notices;
  if (!failure.unlike_known.empty()) {
    notices.push_back(concat("It fails where a known bug does, but ", failure.unlike_known,
                             ". If it is the same bug after all, promote it with --known too."));
  }
  return concat(describe_cause(failure), '\n', example.to_json().pretty(), '\n',
                section("Why", explanation_text(failure.explanation)),
                section("What happened", story_text(failure.story)), describe_evidence(failure),
                section("Note", join(notices, "\n")));
}

}  // namespace coppice::detail
