// Real properties must end at their exact minimum, wherever the search happens to start.
#include <boost/test/unit_test.hpp>
#include <string>

#include "base/json.hpp"
#include "find_failure.hpp"
#include "support/support.hpp"

using coppice::detail::Json;
using coppice::detail::TestBinary;
using namespace coppice::test;

namespace {

constexpr std::uint64_t seeds = 5;

void check_minima(const std::string& path, const std::string& minima_file) {
  const TestBinary binary = TestBinary::load(path);
  const Json minima = Json::parse(read_file(source_dir() + "/tests/shrink/" + minima_file));
  BOOST_TEST(binary.properties.size() == minima.members().size());
  for (const auto& [property, minimum] : minima.members()) {
    for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
      BOOST_TEST_INFO_SCOPE(property << " with seed " << seed);
      const auto failure = find_failure(binary, property, seed);
      BOOST_TEST((failure ? failure->input.compact() : "no failure") == minimum.compact());
    }
  }
}

}  // namespace

BOOST_AUTO_TEST_CASE(the_challenge_problems_end_at_their_minima) {
  check_minima(CHALLENGE_PATH, "challenge.json");
}

BOOST_AUTO_TEST_CASE(each_kind_of_value_ends_at_its_minimum) { check_minima(KINDS_PATH, "kinds.json"); }
