// Tells examples from logs by what they hold.
#include "runner/harness/inputs.hpp"

#include <filesystem>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "corpus/promotion.hpp"
#include "runner/harness/crash_file.hpp"
#include "runner/system/system.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_log_bytes = std::size_t{128} << 20;

std::vector<Example> read_example_or_log(const std::string& path, const std::string& origin,
                                         const Arguments& arguments) {
  if (path.ends_with(".json")) return {read_example(path)};
  const std::string text = read_file(path, max_log_bytes);
  const auto is_for_named_harness = [&] {
    const std::optional<std::string> binary = arguments.get("--binary");
    return path == origin && binary && has_harness(TestBinary::load(*binary));
  };
  try {
    return {parse_example(text, origin)};
  } catch (const Error&) {
    std::vector<Example> examples = examples_in_log(text);
    if (!examples.empty()) return examples;
    if (is_named_like_crash(path) || is_for_named_harness()) return {import_crash_file(path, arguments)};
    if (trimmed(text).starts_with('{')) throw;
  }
  throw Error(concat(printable(origin), " holds no failure; give it the output of a failing test, as from ",
                     "`ctest --output-on-failure`, or name the harness of a raw input with --binary PATH"));
}

}  // namespace

bool names_a_file(const std::string& word) {
  std::error_code missing;
  return word.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos
             ? word == "-" || path_exists(word) || word.find_first_of("./") != std::string::npos
             : std::filesystem::is_regular_file(word, missing);
}

std::vector<Example> read_examples(const std::string& word, const Arguments& arguments) {
  const bool piped = word == "-";
  std::vector<Example> examples =
      read_example_or_log(piped ? "/dev/stdin" : word, piped ? "standard input" : word, arguments);
  for (Example& example : examples) {
    if (!example.target.empty() && !example.property.empty()) continue;
    if (piped) throw Error("standard input: the example needs a \"target\" and a \"property\"; add them");
    const std::string folder = absolute_path(parent_of(word));
    if (example.property.empty()) example.property = name_of(folder);
    if (example.target.empty()) example.target = name_of(parent_of(folder));
  }
  return examples;
}

}  // namespace coppice::detail
