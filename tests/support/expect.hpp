// Checks of what a command printed.
#pragma once

#include <boost/test/unit_test.hpp>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "support/support.hpp"

namespace coppice::test {

using detail::Json;
using Words = std::vector<std::string>;

inline Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

inline void expect(const RunResult& result, int status, const Words& parts = {}) {
  BOOST_TEST_CONTEXT("It printed:\n" << result.output) {
    BOOST_TEST(result.status == status);
    for (const std::string& part : parts) BOOST_TEST(contains(result.output, part), "missing: " << part);
  }
}

// The rest of the first line that holds `label`.
inline std::string text_after(const std::string& output, const std::string& label) {
  const std::size_t found = output.find(label);
  BOOST_TEST_REQUIRE(found != std::string::npos, "no \"" << label << "\" in:\n" << output);
  const std::size_t start = found + label.size();
  return output.substr(start, output.find('\n', start) - start);
}

}  // namespace coppice::test
