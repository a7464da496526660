#include "session/honesty.hpp"

#include <cmath>

#include "base/text.hpp"

namespace coppice::detail {
namespace {

// Fewer than one input in this many got through. Far from the one in ten that must always pass.
constexpr std::uint64_t starving_ratio = 1000;

// An assumption that accepts one input in ten rejects this many in a row once in a billion searches.
constexpr std::uint64_t telling_discards = 200;

std::string percent(double share) {
  return concat(static_cast<int>(share * 100), '.', static_cast<int>(share * 1000) % 10, '%');
}

}  // namespace

bool needs_more_inputs(const SearchResult& result) {
  return result.executions > 0 && result.executions <= result.discarded &&
         result.discarded < telling_discards;
}

std::vector<std::string> shortcomings(const SearchResult& result) {
  std::vector<std::string> problems;
  if (!result.failures.empty() || result.executions == 0 || needs_more_inputs(result)) return problems;
  const std::uint64_t accepted = result.executions - std::min(result.discarded, result.executions);
  if (accepted * starving_ratio < result.executions) {
    std::string text = concat(grouped(result.discarded), " of ", plural(result.executions, "input"),
                              " were discarded, so next to nothing was tested; generate what is wanted "
                              "instead of rejecting the rest");
    for (const auto& [place, count] : result.discards)
      text += concat("\n  ", place, " rejected ", grouped(count));
    return {text};
  }
  // A shortfall counts only if chance cannot explain it.
  const auto total = static_cast<double>(accepted);
  for (const auto& [name, label] : result.labels) {
    const double expected = label.required_share * total;
    const auto seen = static_cast<double>(label.executions);
    if (seen >= expected - 5 * std::sqrt(expected * std::max(0.0, 1 - label.required_share))) continue;
    problems.push_back(concat("the label \"", name, "\" applied to ", percent(seen / total), " of ",
                              plural(accepted, "input"), ", and ", percent(label.required_share),
                              " is required; change the generators, or lower the share"));
  }
  return problems;
}

std::string count_inputs(std::uint64_t replayed, const SearchResult& result) {
  return concat(
      "Inputs: ", replayed == 0 ? "none to replay" : grouped(replayed) + " replayed", ", ",
      grouped(result.executions), " new, ", grouped(result.discarded), " discarded",
      result.known_hits == 0 ? "" : concat(", ", grouped(result.known_hits), " ended in a known bug"));
}

}  // namespace coppice::detail
