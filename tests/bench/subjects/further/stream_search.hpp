// Finds every occurrence of a needle in a stream that arrives in chunks, by Knuth-Morris-Pratt.
//
// Domain: a needle of 1..16 bytes and 0..8 chunks of 0..32 bytes each, all of any value. Anything else
// holds vacuously.
// Property: the offsets reported are those that std::string::find gives on the whole stream, overlapping
// occurrences included.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace subjects::stream_search {

struct Input {
  std::string needle;
  std::vector<std::string> chunks;
};

class Matcher {
 public:
  Matcher(std::string_view needle, bool planted) : needle_(needle), border_(needle.size()) {
    std::size_t length = 0;
    for (std::size_t i = 1; i < needle.size(); ++i) {
      while (length > 0 && needle[i] != needle[length]) {
        length = border_[length - 1];
        if (planted) break;
      }
      if (needle[i] == needle[length]) ++length;
      border_[i] = length;
    }
  }

  void feed(std::string_view chunk, std::vector<std::size_t>& offsets) {
    for (char byte : chunk) {
      ++consumed_;
      while (matched_ > 0 && byte != needle_[matched_]) matched_ = border_[matched_ - 1];
      if (byte == needle_[matched_]) ++matched_;
      if (matched_ == needle_.size()) {
        offsets.push_back(consumed_ - matched_);
        matched_ = border_.back();
      }
    }
  }

 private:
  std::string_view needle_;
  std::vector<std::size_t> border_;  // For each prefix, the longest proper prefix that also ends it.
  std::size_t matched_ = 0;
  std::size_t consumed_ = 0;
};

inline bool holds(const Input& input, bool planted = true) {
  if (input.needle.empty() || input.needle.size() > 16 || input.chunks.size() > 8) return true;
  Matcher matcher(input.needle, planted);
  std::string stream;
  std::vector<std::size_t> offsets, expected;
  for (const std::string& chunk : input.chunks) {
    if (chunk.size() > 32) return true;
    matcher.feed(chunk, offsets);
    stream += chunk;
  }
  for (std::size_t at = stream.find(input.needle); at != stream.npos; at = stream.find(input.needle, at + 1))
    expected.push_back(at);
  return offsets == expected;
}

}  // namespace subjects::stream_search
