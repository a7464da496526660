// Shrinks false properties from many seeds, and prints how often each ends at its minimum, and at what cost.
#include <algorithm>
#include <cstdio>
#include <map>
#include <string>

#include "base/error.hpp"
#include "base/files.hpp"
#include "tests/shrink/find_failure.hpp"

using namespace coppice::detail;

namespace {

constexpr std::uint64_t seeds = 100;
constexpr std::size_t largest_minima_file = 1 << 20;

void measure(const TestBinary& binary, const std::string& property, const Json& minimum) {
  std::map<std::string, int> endings;
  int found = 0;
  std::uint64_t total = 0;
  std::uint64_t most = 0;
  for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
    const auto failure = coppice::test::find_failure(binary, property, seed);
    if (!failure) continue;
    ++found;
    ++endings[failure->input.compact()];
    total += failure->shrink_executions;
    most = std::max(most, failure->shrink_executions);
  }
  std::printf("| %s | %d | %d | %.1f | %s |\n", property.c_str(), found, endings[minimum.compact()],
              static_cast<double>(total) / std::max(found, 1), std::to_string(most).c_str());
  endings.erase(minimum.compact());
  for (const auto& [input, count] : endings) std::printf("  %d ended at %s\n", count, input.c_str());
  std::fflush(stdout);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3)
    throw Error("give a test binary, and a JSON file with the minimum of each of its properties");
  const TestBinary binary = TestBinary::load(argv[1]);
  const Json minima = Json::parse(read_file(argv[2], largest_minima_file));
  std::puts("| Problem | Found | At the minimum | Mean executions | Most |\n|---|---|---|---|---|");
  for (const auto& [property, minimum] : minima.members()) measure(binary, property, minimum);
} catch (const Error& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 2;
}
