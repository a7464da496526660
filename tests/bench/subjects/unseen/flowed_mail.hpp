// Wraps a mail body as format=flowed text, and unwraps it. A line that ends in a space continues on the next,
// except for the signature separator. Leading '>' marks count the depth of quoting.
//
// Domain: a body of 0..512 arbitrary bytes, in which LF ends a paragraph, and a width of 20..78. Other inputs
// hold vacuously.
// Property: unwrapping the wrapped body gives its paragraphs back, less their trailing spaces.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace subjects::flowed_mail {

struct Input {
  std::string body;
  std::uint8_t width;
};

struct Paragraph {
  std::size_t depth;
  std::string text;
  bool operator==(const Paragraph&) const = default;
};

inline constexpr std::string_view kSeparator = "-- ";

// Splits off the quote marks, and the one space that may pad them.
inline Paragraph unquote(std::string_view line) {
  const std::size_t depth = std::min(line.find_first_not_of('>'), line.size());
  line.remove_prefix(depth);
  if (line.starts_with(' ')) line.remove_prefix(1);
  return {depth, std::string(line)};
}

inline std::string quote(std::size_t depth, std::string_view text) {
  const bool pad = depth > 0 || text.starts_with(' ') || text.starts_with('>') || text.starts_with("From ");
  return std::string(depth, '>').append(pad ? " " : "").append(text);
}

inline std::vector<Paragraph> paragraphs(std::string_view body) {
  std::vector<Paragraph> out;
  while (!body.empty()) {
    const std::string_view line = body.substr(0, body.find('\n'));
    body.remove_prefix(std::min(line.size() + 1, body.size()));
    std::string& text = out.emplace_back(unquote(line)).text;
    if (text != kSeparator) text.erase(text.find_last_not_of(' ') + 1);
  }
  return out;
}

// The length of the first line of `text`. A word that is longer than the room is kept whole.
inline std::size_t first_line(std::string_view text, std::size_t room) {
  if (text.size() <= room) return text.size();
  std::size_t space = text.rfind(' ', room - 1);
  if (space == text.npos) space = text.find(' ');
  return space == text.npos ? text.size() : space + 1;
}

inline std::vector<std::string> wrap(const std::vector<Paragraph>& body, std::size_t width, bool planted) {
  std::vector<std::string> lines;
  for (const auto& [depth, text] : body) {
    const std::size_t room = width - std::min(depth + 1, width / 2);
    std::string_view rest = text;
    do {
      std::size_t length = first_line(rest, room);
      // Dashes that would pass for a separator take the next word with them.
      if (length == kSeparator.size() && (planted ? std::string_view(text) : rest).starts_with(kSeparator))
        length += first_line(rest.substr(length), 1);
      lines.push_back(quote(depth, rest.substr(0, length)));
      rest.remove_prefix(length);
    } while (!rest.empty());
  }
  return lines;
}

inline std::vector<Paragraph> unwrap(const std::vector<std::string>& lines) {
  std::vector<Paragraph> body;
  bool flowing = false;
  for (const std::string& line : lines) {
    const Paragraph part = unquote(line);
    const bool separator = part.text == kSeparator;
    if (flowing && !separator && part.depth == body.back().depth)
      body.back().text += part.text;
    else
      body.push_back(part);
    flowing = !separator && part.text.ends_with(' ');
  }
  return body;
}

inline bool holds(const Input& input, bool planted = true) {
  if (input.body.size() > 512 || input.width < 20 || input.width > 78) return true;
  const std::vector<Paragraph> body = paragraphs(input.body);
  return unwrap(wrap(body, input.width, planted)) == body;
}

}  // namespace subjects::flowed_mail
