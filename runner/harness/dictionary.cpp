#include "runner/harness/dictionary.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_dictionary_bytes = std::size_t{16} << 20;

// The word runs from the first quote to the last, so a quote within it needs no backslash.
std::string word_in(std::string_view line) {
  const std::size_t opening = line.find('"');
  if (!line.ends_with('"') || opening + 1 == line.size())
    throw Error(R"(write it as "word" or name="word", with nothing after the closing quote)");
  std::string_view rest = line.substr(opening + 1, line.size() - opening - 2);
  if (rest.empty()) throw Error("the word is empty");
  std::string word;
  while (!rest.empty()) {
    std::size_t length = 1;
    if (rest[0] != '\\') {
      word += rest[0];
    } else if (rest.starts_with("\\\\") || rest.starts_with("\\\"")) {
      word += rest[1];
      length = 2;
    } else if (rest.starts_with("\\x") && rest.size() >= 4 && from_hex(rest.substr(2, 2))) {
      word += *from_hex(rest.substr(2, 2));
      length = 4;
    } else {
      throw Error(R"(the only escapes are \\, \" and \x with two hexadecimal digits)");
    }
    rest.remove_prefix(length);
  }
  return word;
}

}  // namespace

DictionaryFile read_dictionary(const std::string& path) {
  DictionaryFile dictionary;
  std::string text;
  try {
    text = read_file(path, max_dictionary_bytes);
  } catch (const Error& error) {
    dictionary.problems.push_back(printable(concat("the DICTIONARY is left out: ", error.what())));
  }
  std::size_t number = 0;
  for (const std::string_view untrimmed : lines_of(text)) {
    ++number;
    const std::string_view line = trimmed(untrimmed);
    if (line.empty() || line.starts_with('#')) continue;
    try {
      dictionary.words.push_back(word_in(line));
    } catch (const Error& error) {
      dictionary.problems.push_back(
          concat(printable(path), ':', number, ": `", excerpt(line), "` is left out: ", error.what()));
    }
  }
  return dictionary;
}

}  // namespace coppice::detail
