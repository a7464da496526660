#include "worker/googletest.hpp"

#include <charconv>

// Its documented switch for other frameworks.
namespace testing {
[[gnu::weak]] extern bool FLAGS_gtest_throw_on_failure;  // NOLINT(readability-identifier-naming)
}

namespace coppice::detail {

void make_googletest_throw() {
  if (&testing::FLAGS_gtest_throw_on_failure != nullptr) testing::FLAGS_gtest_throw_on_failure = true;
}

// The text is "<file>:<line>: Failure\n<message>".
std::optional<GoogleTestFailure> googletest_failure(std::string_view type, std::string_view what) {
  constexpr std::string_view marker = ": Failure\n";
  const std::size_t end = what.find(marker);
  const std::size_t colon = what.substr(0, end).rfind(':');
  if (type != "testing::internal::GoogleTestFailureException" || end == std::string_view::npos ||
      colon == std::string_view::npos)
    return std::nullopt;
  GoogleTestFailure failure{std::string(what.substr(0, colon)), 0,
                            std::string(what.substr(end + marker.size()))};
  std::from_chars(what.data() + colon + 1, what.data() + end, failure.line);
  while (failure.message.ends_with('\n')) failure.message.pop_back();
  return failure;
}

}  // namespace coppice::detail
