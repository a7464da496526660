// The first line is a pattern for Boost.Regex, and the rest is searched for it.
#define BOOST_REGEX_NO_EXTERNAL_TEMPLATES  // So that they are compiled here, with coverage.
#define BOOST_REGEX_MAX_STATE_COUNT 20000
#include <boost/regex.hpp>

#include "../harness.hpp"

void exercise(std::string_view data) {
  constexpr std::size_t max_bytes = 256;  // Its compiler takes exponential time on some long patterns.
  data = data.substr(0, max_bytes);
  const std::size_t end = std::min(data.find('\n'), data.size());
  const std::string text(data.substr(std::min(end + 1, data.size())));
  try {
    const boost::regex pattern(data.data(), data.data() + end, boost::regex::perl | boost::regex::no_except);
    boost::smatch match;
    if (pattern.status() != 0 || !boost::regex_search(text, match, pattern)) return;
    assert(match[0].first <= match[0].second && match[0].second <= text.end());
  } catch (const std::runtime_error&) {
    // The match was too complex.
  } catch (const std::logic_error&) {
    // The pattern proved invalid only when it was used.
  }
}
