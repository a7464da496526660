// GitHub reads `::level key=value,...::message`, and undoes percent-escapes in the values and the message.
#include "runner/ci/annotations.hpp"

#include <algorithm>

#include "base/failure_id.hpp"
#include "runner/report/summary.hpp"
#include "runner/system/system.hpp"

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

struct Annotation {
  Frame place;
  std::string title;
  std::string message;
  std::size_t rank = 0;  // Among those of its property.
};

constexpr std::size_t known_on_base = SIZE_MAX;

void add_annotations(std::vector<Annotation>& all, const PropertyRun& run, const Standings& standings,
                     const std::string& top) {
  const std::string name = full_name(run.key());
  const Frame property = place_of({}, run.property, top);
  std::size_t rank = 0;
  for (const Failure& failure : run.failures) {
    const bool is_old = standings.contains(failure.hash) && !standings.at(failure.hash).is_new;
    all.push_back({place_of(failure, run.property, top),
                   concat(name, ": ", failure.kind, " failure ", short_id(failure.hash),
                          standing_aside(standings, failure.hash)),
                   annotated_failure(failure), is_old ? known_on_base : rank++});
  }
  for (const Message& message : run.messages) {
    if (message.level == Message::Level::error)
      all.push_back({property, name, excerpt(message.text, annotated_message_bytes), rank++});
  }
  for (const ReportedTrace& trace : run.traces) {
    if (run.status == RunStatus::trace_lost && !trace.reached())
      all.push_back({property, name, "Nothing reached the trace " + join(trace.frames, ", "), rank++});
  }
}

}  // namespace

// GitHub shows the first ten of each level in a step, and under CTest each property has a runner of its own.
// So a property gets one error, and what the base also has cannot crowd out what is new.
std::vector<std::string> annotations_of(const std::vector<PropertyRun>& runs, const Standings& standings,
                                        const std::string& top) {
  std::vector<Annotation> annotations;
  for (const PropertyRun& run : runs) add_annotations(annotations, run, standings, top);
  std::ranges::stable_sort(annotations, {}, &Annotation::rank);
  std::vector<std::string> lines;
  for (const auto& [place, title, message, rank] : annotations) {
    const char* level = rank == 0 ? "error" : rank == known_on_base ? "notice" : "warning";
    lines.push_back(concat("::", level, " file=", percent_escaped(place.file, true), ",line=", place.line,
                           ",title=", percent_escaped(title, true), "::", percent_escaped(message, false)));
  }
  return lines;
}

}  // namespace coppice::detail
