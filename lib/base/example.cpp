// Reads example files: lenient about how they were saved, strict about what they say.
#include "base/example.hpp"

#include <algorithm>

#include <array>
#include <filesystem>
#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace coppice::detail {
namespace {

void refuse_conflict_markers(std::string_view text) {
  std::size_t line = 1;
  for (std::size_t start = 0; start < text.size(); ++line) {
    const std::string_view opening = text.substr(start, 7);
    if (opening == "<<<<<<<" || opening == "=======" || opening == ">>>>>>>") {
      throw Error(concat("line ", line, ": a merge-conflict marker; resolve the conflict"));
    }
    start = std::min(text.find('\n', start), text.size()) + 1;
  }
}

Json parse_saved_json(std::string_view bytes) {
  if (bytes.size() > max_example_bytes) {
    throw Error(concat("larger than ", format_size(max_example_bytes), ", which is the limit"));
  }
  const std::string text = to_utf8(bytes);
  if (trimmed(text).empty()) throw Error("the file is empty; restore it or delete it");
  try {
    return Json::parse(text);
  } catch (const Error&) {
    refuse_conflict_markers(text);  // Only now, since a comment may hold a line that looks like one.
    throw;
  }
}

void require_known_format(const Json& format) {
  const double number = (format.is_string() ? Json::number(format.text()) : format).as_double();
  if (number == example_format) return;
  throw Error(concat("this Coppice reads format ", example_format, ", not ", excerpt(format.compact()),
                     number > example_format ? "; upgrade Coppice to read a newer format" : ""));
}

[[noreturn]] void refuse_example_key(const std::string& key) {
  const std::vector<std::string> keys{"format", "target", "property", "note",
                                      "known",  "kind",   "input",    "trace"};
  const std::vector<std::string> nearest = nearest_names(key, keys);
  throw Error(nearest.empty() ? concat("unknown key; the keys of an example are ", join(keys, ", "))
                              : concat("unknown key; did you mean \"", nearest.front(), "\"?"));
}

std::string read_kind(const Json& value) {
  const std::vector<std::string> kinds{"check",   "exception", "crash", "sanitizer", "leak",
                                       "timeout", "memory",    "exit",  "flaky"};
  for (const std::string& kind : kinds) {
    if (equal_ignoring_case(value.text(), kind)) return kind;
  }
  throw Error(concat("expected a kind of failure: ", join(kinds, ", ")));
}

void read_example_member(Example& example, const std::string& key, const Json& value) {
  if (key == "format") {
    require_known_format(value);
  } else if (key == "target") {
    example.target = value.text();
  } else if (key == "property") {
    example.property = value.text();
  } else if (key == "note") {
    example.note = value.text();
  } else if (key == "known") {
    if (!value.is_string() || trimmed(value.text()).empty()) {
      throw Error("expected the reason why this bug is accepted, as a string; give one or remove the key");
    }
    example.known = value.text();
  } else if (key == "kind") {
    example.kind = read_kind(value);
  } else if (key == "input") {
    if (!value.is_object()) {
      throw Error(concat("expected an object with a member for each argument, found ", value.kind_name()));
    }
    example.input = value;
  } else if (key == "trace") {
    example.trace = value.texts();
  } else {
    refuse_example_key(key);
  }
}

Example example_from_json(const Json& document) {
  if (!document.is_object()) {
    throw Error(concat("expected an object such as {\"input\": {...}}, found ", document.kind_name()));
  }
  Example example;
  const auto read = [&](const std::string& key, const Json& value) {
    try {
      read_example_member(example, key, value);
    } catch (const Error& error) {
      throw Error(concat("at \"", excerpt(key), "\": ", error.what()));
    }
  };
  // A newer format may have new keys, and is the better explanation for them.
  if (const Json* format = document.find("format")) read("format", *format);
  for (const auto& [key, value] : document.members()) read(key, value);
  if (!example.input && example.trace.empty()) {
    throw Error("the example has neither an \"input\" nor a \"trace\"; add one or delete the file");
  }
  return example;
}

// What people, editors and merge tools leave beside examples.
bool is_left_alone(std::string_view name) {
  const auto has_ending = [&](std::string_view ending) {
    return name.size() >= ending.size() &&
           equal_ignoring_case(name.substr(name.size() - ending.size()), ending);
  };
  const bool is_readme =
      equal_ignoring_case(name.substr(0, name.find('.')), "readme") && !has_ending(".json");
  return is_readme || std::ranges::any_of(std::array{"~", "#", ".bak", ".orig", ".rej", ".swp", ".tmp",
                                                     "thumbs.db", "desktop.ini"},
                                          has_ending);
}

// The depth is bounded, since a link may lead in a circle.
void add_example_files(std::vector<std::string>& paths, const std::string& folder, int depth) {
  for (const std::string& name : names_in_folder(folder)) {
    const std::string path = concat(folder, '/', name);
    std::error_code unreadable;  // Then reading it gives the reason.
    if (is_left_alone(name)) continue;
    if (depth > 0 && std::filesystem::is_directory(path, unreadable)) {
      add_example_files(paths, path, depth - 1);
    } else {
      paths.push_back(path);
    }
  }
}

}  // namespace

Json Example::to_json() const {
  Json json = Json::object({{"format", example_format}});
  if (!target.empty()) json.set("target", target);
  if (!property.empty()) json.set("property", property);
  if (!note.empty()) json.set("note", note);
  if (known) json.set("known", *known);
  if (!kind.empty()) json.set("kind", kind);
  if (input) json.set("input", *input);
  if (!trace.empty()) json.set("trace", Json::array_of(trace));
  return json;
}

Example parse_example(std::string_view bytes, std::string_view origin) {
  try {
    return example_from_json(parse_saved_json(bytes));
  } catch (const Error& error) {
    throw Error(concat(printable(origin), ": ", error.what()));
  }
}

Example read_example(const std::string& path) {
  return parse_example(read_file(path, max_example_bytes), path);
}

std::vector<std::string> example_files_under(const std::string& folder) {
  std::vector<std::string> paths;
  add_example_files(paths, folder, 4);
  return paths;
}

std::vector<std::string> example_paths(const std::string& root, const std::string& target,
                                       const std::string& property) {
  return example_files_under(concat(root, '/', target, '/', property));
}

}  // namespace coppice::detail
