// GitHub reads `::level key=value,...::message`, and undoes percent-escapes in the values and the message.
#include "runner/ci/annotations.hpp"

#include "base/failure_id.hpp"
#include "runner/project/system.hpp"
#include "runner/report/summary.hpp"

namespace coppice::detail {
namespace {

// GitHub cuts a message at 4,096 characters. The log has the rest.
constexpr std::size_t annotated_message_bytes = 1500;
constexpr std::size_t annotated_value_bytes = 400;

std::string percent_escaped(std::string_view text, bool is_value) {
  std::string escaped;
  for (const char letter : printable(text)) {
    switch (letter) {
      case '%': escaped += "%25"; break;
      case '\n': escaped += "%0A"; break;
      case ':': escaped += is_value ? "%3A" : ":"; break;
      case ',': escaped += is_value ? "%2C" : ","; break;
      default: escaped += letter;
    }
  }
  return escaped;
}

std::string workflow_command(const char* level, const Frame& place, const std::string& title,
                             const std::string& message) {
  return concat("::", level, " file=", percent_escaped(place.file, true), ",line=", place.line,
                ",title=", percent_escaped(title, true), "::", percent_escaped(message, false));
}

// The innermost place in the repository, since GitHub can show no other; at worst, the property.
Frame place_of(const Failure& failure, const PropertyInfo& property, const std::string& top) {
  std::vector<Frame> places{{"", failure.file, failure.line}};
  places.insert(places.end(), failure.stack.begin(), failure.stack.end());
  for (const Frame& place : places) {
    const std::string file = path_within(place.file, top);
    if (place.line > 0 && !file.starts_with('/')) return {"", file, place.line};
  }
  return {"", path_within(property.file, top), property.line};
}

// Not in the form of an example, or `promote -` would read the escaped copy from the log.
std::string annotated_failure(const Failure& failure) {
  std::string text = concat(excerpt(failure.message, annotated_message_bytes), '\n');
  if (!failure.input.is_object()) return text;
  for (const auto& [name, value] : failure.input.members()) {
    text += concat('\n', name, " = ", excerpt(value.compact(), annotated_value_bytes));
  }
  return text;
}

}  // namespace

std::vector<std::string> annotations_of(const PropertyRun& run, const Standings& standings,
                                        const std::string& top) {
  const std::string name = full_name(run.key());
  const Frame property = place_of({}, run.property, top);
  std::vector<std::string> lines;
  for (const ReportedFailure& failure : run.failures) {
    const std::string title = concat(name, ": ", failure.kind, " failure ", short_id(failure.hash),
                                     standing_aside(standings, failure.hash));
    lines.push_back(
        workflow_command("error", place_of(failure, run.property, top), title, annotated_failure(failure)));
  }
  for (const Message& message : run.messages) {
    if (message.level != Message::Level::error) continue;
    lines.push_back(
        workflow_command("error", property, name, excerpt(message.text, annotated_message_bytes)));
  }
  for (const ReportedTrace& trace : run.traces) {
    if (run.status != RunStatus::trace_lost || trace.reached()) continue;
    lines.push_back(
        workflow_command("error", property, name, "Nothing reached the trace " + join(trace.frames, ", ")));
  }
  return lines;
}

}  // namespace coppice::detail
