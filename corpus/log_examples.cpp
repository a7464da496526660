// Recovers printed examples from a log, under whatever CTest and a CI system put around each line.
#include <algorithm>
#include <map>
#include <set>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "corpus/promotion.hpp"
#include "corpus/xml_text.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t not_found = std::string_view::npos;

std::string without_colours(std::string_view line) {
  std::string plain;
  for (std::size_t escape = line.find("\x1B["); escape != not_found; escape = line.find("\x1B[")) {
    plain += line.substr(0, escape);
    line.remove_prefix(std::min(line.find_first_not_of("0123456789;", escape + 2), line.size() - 1) + 1);
  }
  return plain.append(line);
}

// In `pattern`, 9 stands for any digit.
bool starts_like(std::string_view text, std::string_view pattern) {
  return text.size() >= pattern.size() &&
         std::equal(pattern.begin(), pattern.end(), text.begin(), [](char wanted, char letter) {
           return wanted == '9' ? letter >= '0' && letter <= '9' : letter == wanted;
         });
}

// Drops everything up to the end of a time of day that stands before any JSON.
std::string_view without_timestamp(std::string_view line) {
  const std::size_t json_start = std::min(line.find_first_of("\"{"), line.size());
  for (std::size_t at = 0; at < json_start; ++at) {
    if (!starts_like(line.substr(at), "99:99:99")) continue;
    line = trimmed(line.substr(std::min(line.find_first_of(" \t", at), line.size())));
    const bool has_gitlab_stream = starts_like(line, "99O") || starts_like(line, "99E ");
    return has_gitlab_stream ? trimmed(line.substr(std::min<std::size_t>(4, line.size()))) : line;
  }
  return trimmed(line);
}

// `ctest -V -j` interleaves the lines of its tests, each behind its number.
std::map<std::string, std::string> output_by_test(std::string_view log) {
  std::map<std::string, std::string> outputs;
  for (const std::string_view raw : lines_of(log)) {
    const std::string plain = without_colours(raw);
    const std::string_view line = without_timestamp(plain);
    const std::size_t digits = line.find_first_not_of("0123456789");
    const std::size_t prefix = digits != 0 && digits != not_found && line[digits] == ':' ? digits + 1 : 0;
    outputs[std::string(line.substr(0, prefix))] += concat(line.substr(prefix), '\n');
  }
  return outputs;
}

bool opens_example(std::string_view text) {
  const std::string_view first_key = trimmed(text.substr(1, 200));
  return first_key.starts_with("\"format\"") || first_key.starts_with("\"target\"");
}

// The object that `text` starts with, or all of `text` if it never closes.
std::string_view leading_object(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"' || text[i] == '\n') in_string = text[i] == '"' && !in_string;
    if (text[i] == '\\') {
      ++i;
    } else if (!in_string && text[i] == '{') {
      ++depth;
    } else if (!in_string && text[i] == '}' && --depth == 0) {
      return text.substr(0, i + 1);
    }
  }
  return text;
}

// The code under test may print JSON of its own.
bool names_property(std::string_view object) {
  const std::string_view head = object.substr(0, object.find('{', 1));
  return head.find("\"target\"") != not_found && head.find("\"property\"") != not_found;
}

// A CI system may mask a word or escape a character and leave valid JSON. The ID in the heading tells.
void require_announced_input(const Example& example, std::string_view before) {
  const std::size_t start = before.rfind(concat("FAILED ", example.target, '.', example.property, " ("));
  if (start == not_found || !example.input) return;
  const std::string_view heading = before.substr(start, before.find('\n', start) - start);
  const std::string id = short_id(failure_hash(example.target, example.property, *example.input));
  for (const std::string_view words : {"): failure ", "): stored failure "}) {
    const std::size_t at = heading.find(words);
    if (at == not_found || heading.substr(at + words.size()).starts_with(id)) continue;
    throw Error(
        concat("the input of failure ", printable(heading.substr(at + words.size(), id.size())),
               " was altered in this log, perhaps masked or escaped; take the raw log or the database, "
               "or give the JSON alone to use it as it is"));
  }
}

}  // namespace

std::vector<Example> examples_in_log(std::string_view log) {
  std::vector<Example> examples;
  std::set<std::string> seen;
  std::string text = to_utf8(log);
  if (is_xml_report(text)) text = without_xml_escapes(text);
  for (const auto& [test, output] : output_by_test(text)) {
    std::size_t last_end = 0;
    for (std::size_t at = output.find('{'); at != not_found; at = output.find('{', at + 1)) {
      const std::string_view rest = std::string_view(output).substr(at);
      if (!opens_example(rest) || !names_property(leading_object(rest.substr(0, 4096)))) continue;
      const std::string_view object = leading_object(rest);
      Example example = parse_example(object, "an example in the log");
      require_announced_input(example, std::string_view(output).substr(last_end, at - last_end));
      last_end = at + object.size();
      if (seen.insert(example.to_json().compact()).second) examples.push_back(std::move(example));
      at = last_end - 1;
    }
  }
  return examples;
}

}  // namespace coppice::detail
