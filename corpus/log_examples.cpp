// Recovers printed examples from a log. Whatever stands before an example's first brace is the prefix of its
// other lines too, so no list of CI systems and their prefixes is needed.
#include <expat.h>

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "corpus/promotion.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t not_found = std::string_view::npos;
constexpr std::string_view decimal_digits = "0123456789";
constexpr std::size_t max_lines_between = 200;  // Of other tests, between two lines of one example.

// The output of the tests in a JUnit file.
std::string text_of_xml(const std::string& xml) {
  std::string text;
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreate("UTF-8"),
                                                                       XML_ParserFree);
  XML_SetUserData(parser.get(), &text);
  XML_SetEndElementHandler(parser.get(),
                           [](void* out, const char*) { *static_cast<std::string*>(out) += '\n'; });
  XML_SetCharacterDataHandler(parser.get(), [](void* out, const char* part, int size) {
    static_cast<std::string*>(out)->append(part, static_cast<std::size_t>(size));
  });
  if (XML_Parse(parser.get(), xml.data(), static_cast<int>(xml.size()), /*isFinal=*/1) == XML_STATUS_OK)
    return text;
  throw Error(concat("line ", XML_GetCurrentLineNumber(parser.get()), ": the XML is damaged or cut off (",
                     XML_ErrorString(XML_GetErrorCode(parser.get())), "); take the whole file, or the log"));
}

std::string without_colours(std::string_view line) {
  std::string plain;
  for (std::size_t escape = line.find("\x1B["); escape != not_found; escape = line.find("\x1B[")) {
    plain += line.substr(0, escape);
    line.remove_prefix(std::min(line.find_first_not_of("0123456789;", escape + 2), line.size() - 1) + 1);
  }
  return plain.append(line);
}

// GitLab writes "<time>Z 01O text", and cuts a line anywhere to go on with "<time>Z 01O+text".
std::vector<std::string> whole_lines(std::string_view log) {
  std::vector<std::string> lines;
  std::map<std::string_view, std::size_t> last_of_stream;
  for (const std::string_view line : lines_of(log)) {
    const std::size_t at = line.find("Z ");
    const bool has_stream = at < 32 && line.size() > at + 5 && from_hex(line.substr(at + 2, 2)) &&
                            (line[at + 4] == 'O' || line[at + 4] == 'E');
    const std::string_view stream = has_stream ? line.substr(at + 2, 3) : "";
    if (has_stream && line[at + 5] == '+' && last_of_stream.contains(stream)) {
      if (lines[last_of_stream[stream]].ends_with('\r')) lines[last_of_stream[stream]].pop_back();
      lines[last_of_stream[stream]] += line.substr(at + 6);
      continue;
    }
    last_of_stream[stream] = lines.size();
    lines.emplace_back(line);
    if (has_stream) lines.back()[at + 5] = ' ';
  }
  for (std::string& line : lines) line = without_colours(line);
  return lines;
}

// Takes "12", "3.456" or "03:04:05" from the start of `text`.
std::string_view take_number(std::string_view& text) {
  if (text.empty() || decimal_digits.find(text[0]) == not_found) return {};
  const std::string_view run = text.substr(0, text.find_first_not_of("0123456789.,:-"));
  const std::string_view number = run.substr(0, run.find_last_of(decimal_digits) + 1);
  text.remove_prefix(number.size());
  return number;
}

// Times differ from line to line. A short whole number is a test's or a step's, and tells its lines from
// those of others, unless it counts lines.
enum class Counts : std::uint8_t { stay, vary };

std::optional<std::string_view> after_prefix(std::string_view line, std::string_view prefix, Counts counts) {
  while (!(prefix = trimmed(prefix)).empty()) {
    line = trimmed(line);
    if (const std::string_view wanted = take_number(prefix); !wanted.empty()) {
      const std::string_view found = take_number(line);
      const bool is_count = wanted.size() < 7 && wanted.find_first_not_of(decimal_digits) == not_found;
      if (found.empty() || (is_count && counts == Counts::stay && found != wanted)) return std::nullopt;
    } else if (line.starts_with(prefix[0])) {
      line.remove_prefix(1);
      prefix.remove_prefix(1);
    } else {
      return std::nullopt;
    }
  }
  return line;
}

// Follows one JSON object over its lines.
struct ObjectText {
  std::string text;
  std::vector<std::size_t> later_lines;
  int depth = 0;

  void add_line(std::string_view line) {
    bool in_string = false;
    std::size_t end = 0;
    for (; end < line.size() && (depth > 0 || end == 0); ++end) {
      if (line[end] == '"') in_string = !in_string;
      if (!in_string) depth += line[end] == '{' ? 1 : line[end] == '}' ? -1 : 0;
      if (line[end] == '\\') ++end;
    }
    text += concat(line.substr(0, end), '\n');
  }
};

bool may_open_example(std::string_view text) {
  const std::string_view first_key = trimmed(text.substr(1, 200));
  return first_key.empty() || first_key.starts_with("\"format\"") || first_key.starts_with("\"target\"");
}

// The code under test may print JSON of its own.
bool names_property(std::string_view object) {
  const std::string_view head = object.substr(0, object.find('{', 1));
  return head.find("\"target\"") != not_found && head.find("\"property\"") != not_found;
}

// From the brace at `column` of line `first` to its partner or the last line with that prefix. Absent as soon
// as it proves to be no example.
std::optional<ObjectText> object_at(const std::vector<std::string>& lines, std::size_t first,
                                    std::size_t column, Counts counts) {
  constexpr std::size_t lines_of_head = 6;
  const std::string_view opening = lines[first];
  if (!may_open_example(opening.substr(column))) return std::nullopt;
  ObjectText object;
  object.add_line(opening.substr(column));
  for (std::size_t next = first + 1, last = first;
       object.depth > 0 && next < std::min(lines.size(), last + max_lines_between); ++next) {
    const std::optional<std::string_view> rest = after_prefix(lines[next], opening.substr(0, column), counts);
    if (!rest) continue;
    object.add_line(*rest);
    object.later_lines.push_back(last = next);
    if (!may_open_example(object.text)) return std::nullopt;
    if (object.later_lines.size() == lines_of_head && !names_property(object.text)) return std::nullopt;
  }
  return object;
}

// It is wiped from `lines`, so that no part of its value is taken for another example or a heading.
std::optional<Example> take_example(std::vector<std::string>& lines, std::size_t first, std::size_t column) {
  std::optional<ObjectText> object = object_at(lines, first, column, Counts::stay);
  if (object && object->depth > 0) object = object_at(lines, first, column, Counts::vary);
  if (!object || !names_property(object->text)) return std::nullopt;
  lines[first].erase(column, object->text.find('\n'));
  for (const std::size_t line : object->later_lines) lines[line].clear();
  return parse_example(object->text, concat("the example at line ", first + 1, " of the log"));
}

// The ID in a failure's heading or in the command below it, or else the name of a property that failed alone.
std::string_view failure_told_in(std::string_view line) {
  constexpr std::pair<std::string_view, std::string_view> forms[] = {
      {"FAILED ", "): failure "}, {"FAILED ", "): stored failure "}, {"Promote: ", " promote "}};
  for (const auto& [opening, label] : forms) {
    const std::size_t at = line.find(label, line.find(opening));
    const std::string_view id = at == not_found ? "" : line.substr(at + label.size(), 10);
    if (id.size() == 10 && from_hex(id)) return id;
  }
  const std::size_t end = line.find(" FAILED (");
  if (end == not_found || !trimmed(line).ends_with(')')) return {};
  const std::string_view name = line.substr(0, end).substr(line.substr(0, end).rfind(' ') + 1);
  const std::string_view kind = trimmed(line.substr(end + 9));
  const bool is_ours =
      name.find('.') != not_found && kind.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == kind.size() - 1;
  return is_ours ? name : "";
}

}  // namespace

std::vector<Example> examples_in_log(std::string_view log) {
  std::string text = to_utf8(log);
  for (const char* opening : {"<?xml", "<testsuite", "<testcase", "<system-out"}) {
    if (trimmed(text).starts_with(opening)) text = text_of_xml(std::string(trimmed(text)));
  }
  std::vector<std::string> lines = whole_lines(text);

  std::vector<Example> examples;
  std::set<std::string, std::less<>> recovered;  // IDs and names.
  for (std::size_t n = 0; n < lines.size(); ++n) {
    for (std::size_t at = lines[n].find('{'); at != not_found; at = lines[n].find('{', at + 1)) {
      std::optional<Example> example = take_example(lines, n, at);
      if (!example) continue;
      const Json value = example->input.value_or(Json::array_of(example->trace));
      recovered.insert(concat(example->target, '.', example->property));
      if (recovered.insert(short_id(failure_hash(example->target, example->property, value))).second)
        examples.push_back(std::move(*example));
    }
  }
  // A CI system may also mask a word or escape a character, and leave valid JSON.
  for (const std::string& line : lines) {
    const std::string_view told = failure_told_in(line);
    if (told.empty() || recovered.contains(told)) continue;
    throw Error(
        concat("the input of failure ", printable(told),
               " was altered in this log or is missing, perhaps masked, escaped or cut off; take the raw "
               "log or the database, or give the JSON alone to use it as it is"));
  }
  return examples;
}

}  // namespace coppice::detail
