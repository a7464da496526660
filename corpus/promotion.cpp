// Writes and amends example files, and never loses what is in one.
#include "corpus/promotion.hpp"

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/failure_id.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_name_bytes = 240;

// People and formatters reorder keys, which does not change a value.
bool is_same_value(const Json& a, const Json& b) {
  return failure_hash("", "", a) == failure_hash("", "", b);
}

std::optional<Example> read_if_same(const std::string& path, const Example& example) {
  try {
    Example stored = read_example(path);
    const bool same = example.input ? stored.input && is_same_value(*stored.input, *example.input)
                                    : stored.trace == example.trace;
    if (same) return stored;
    return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;  // Every run reports such a file. It need not stand in the way of another.
  }
}

// Outside a string, JSON has a slash only in a comment.
bool has_comments(std::string_view text) {
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '/' && !in_string) return true;
    if (text[i] == '"') in_string = !in_string;
    if (text[i] == '\\') ++i;
  }
  return false;
}

// The path says which property an example belongs to.
std::string example_file_text(Example example) {
  example.target.clear();
  example.property.clear();
  return example.to_json().pretty() + '\n';
}

Promotion amend_example(const std::string& path, Example stored, const Example& example) {
  std::vector<std::string> additions;
  if (stored.trace.empty() && !example.trace.empty()) {
    stored.trace = example.trace;
    additions.push_back("\"trace\": " + Json::array_of(stored.trace).compact());
  }
  if (example.known && example.known != stored.known) {
    stored.known = example.known;
    additions.push_back("\"known\": " + Json(*stored.known).compact());
  }
  if (stored.known && stored.kind.empty() && !example.kind.empty()) {
    stored.kind = example.kind;
    additions.push_back("\"kind\": " + Json(stored.kind).compact());
  }
  if (additions.empty()) return {Promotion::Effect::unchanged, path};
  if (has_comments(to_utf8(read_file(path, max_example_bytes)))) {
    throw Error(concat(printable(path), " has this input, and comments that rewriting it would lose; add ",
                       join(additions, " and "), " to it by hand"));
  }
  write_file_atomically(path, example_file_text(std::move(stored)));
  return {Promotion::Effect::amended, path};
}

}  // namespace

void require_plain_name(std::string_view name, std::string_view role) {
  if (!name.empty() && name.size() <= max_name_bytes && name.front() != '.' &&
      name.find_first_of("/\\\n\t") == std::string_view::npos && printable(name) == name) {
    return;
  }
  throw Error(concat(role, " \"", excerpt(name), "\" cannot be a file name; it needs 1 to ", max_name_bytes,
                     " bytes, with no slash, no control character and no dot in front"));
}

bool rename_in_example(const std::string& path, const Rename& rename) {
  Example example = read_example(path);
  if (!example.input || rename.applied_to(*example.input) == *example.input) return false;
  if (has_comments(to_utf8(read_file(path, max_example_bytes)))) {
    throw Error(printable(concat(path, " has comments that rewriting it would lose; change \"",
                                 rename.path.back(), "\" to \"", rename.name, "\" in it by hand")));
  }
  example.input = rename.applied_to(*example.input);
  write_file_atomically(path, example_file_text(std::move(example)));
  return true;
}

Promotion promote_example(const std::string& root, const Example& example, std::string_view name) {
  const Json value = example.input ? *example.input : Json::array_of(example.trace);
  std::string stem(name.empty() ? short_id(failure_hash(example.target, example.property, value)) : name);
  if (stem.ends_with(".json")) stem.erase(stem.rfind('.'));
  require_plain_name(example.target, "the target");
  require_plain_name(example.property, "the property");
  require_plain_name(stem, "the name");

  const std::string path = concat(root, '/', example.target, '/', example.property, '/', stem, ".json");
  const std::string text = example_file_text(example);
  parse_example(text, "cannot promote to " + path);  // A file that does not load would stop every run.

  for (const std::string& existing : example_paths(root, example.target, example.property)) {
    if (auto stored = read_if_same(existing, example))
      return amend_example(existing, std::move(*stored), example);
  }
  if (create_file_atomically(path, text)) return {Promotion::Effect::written, path};
  // Another process may just have promoted the same failure.
  if (auto stored = read_if_same(path, example)) return amend_example(path, std::move(*stored), example);
  throw Error(concat(printable(path), " holds a different example; choose another name with --name"));
}

}  // namespace coppice::detail
