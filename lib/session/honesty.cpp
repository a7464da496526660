#include "session/honesty.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace coppice::detail {
namespace {

// Fewer than one input in this many got through. Far from the one in ten that must always pass.
constexpr std::uint64_t starving_ratio = 1000;

// What happens to one input in ten fails to happen this many times in a row once in a billion searches.
constexpr std::uint64_t telling_inputs = 200;

// Chance gives a shortfall of this much surprise in fewer than one search of a million.
constexpr double telling_surprise = 15;

// By the time that a label should have applied this often, a third of its share is a telling shortfall.
constexpr double enough_expected = 60;

std::string percent(double share) {
  return concat(static_cast<int>(share * 100), '.', static_cast<int>(share * 1000) % 10, '%');
}

std::uint64_t accepted_inputs(const SearchResult& result) {
  return result.executions - std::min(result.discarded, result.executions);
}

bool starves(const SearchResult& result) {
  if (result.is_exhaustive && accepted_inputs(result) > 0) return false;
  return accepted_inputs(result) * starving_ratio < result.executions;
}

// By Chernoff's bound, the chance of so few is at most e to the minus this. It is 0 for enough.
double surprise(const LabelCount& label, std::uint64_t inputs) {
  const auto total = static_cast<double>(inputs);
  const double seen = static_cast<double>(label.executions) / total;
  if (seen >= label.required_share) return 0;
  const auto term = [](double share, double required) {
    return share > 0 ? share * std::log(share / required) : 0;
  };
  return total * (term(seen, label.required_share) + term(1 - seen, std::max(0.0, 1 - label.required_share)));
}

std::string why_never_run(const RuleTally& rule) {
  using Progress = RuleTally::Progress;
  switch (rule.progress) {
    case Progress::pool_unfed: return concat("nothing gives to its pool \"", rule.pool, '"');
    case Progress::pool_short: return concat("its pool \"", rule.pool, "\" never held enough values");
    case Progress::precondition_false: return "its precondition never held";
    case Progress::arguments_refused: return "its condition refused every argument";
    default: return "it was never chosen";
  }
}

bool is_dead(const RuleTally& rule, const SearchResult& result) {
  return rule.progress == RuleTally::Progress::pool_unfed && accepted_inputs(result) >= telling_inputs;
}

}  // namespace

bool needs_more_inputs(const SearchResult& result) {
  const std::uint64_t accepted = accepted_inputs(result);
  if (accepted == 0 || starves(result)) return result.discarded < telling_inputs;
  const auto is_undecided = [&](const auto& named) {
    const LabelCount& label = named.second;
    const double shortfall = surprise(label, accepted);
    return shortfall > 0 && shortfall < telling_surprise &&
           label.required_share * static_cast<double>(accepted) < enough_expected;
  };
  return shortcomings(result).empty() && std::ranges::any_of(result.labels, is_undecided);
}

std::vector<std::string> shortcomings(const SearchResult& result) {
  std::vector<std::string> problems;
  if (starves(result) && result.discarded >= telling_inputs) {
    std::string text = concat(grouped(result.discarded), " of ", plural(result.executions, "input"),
                              " were discarded, so next to nothing was tested; generate what is wanted "
                              "instead of rejecting the rest");
    for (const auto& [place, count] : result.discards)
      text += concat("\n  ", place, " rejected ", grouped(count));
    return {text};
  }
  const std::uint64_t accepted = accepted_inputs(result);
  for (const auto& [name, label] : result.labels) {
    if (accepted == 0 || surprise(label, accepted) < telling_surprise) continue;
    problems.push_back(concat("the label \"", name, "\" applied to ",
                              percent(static_cast<double>(label.executions) / static_cast<double>(accepted)),
                              " of ", plural(accepted, "input"), ", and ", percent(label.required_share),
                              " is required; change the generators, or lower the share"));
  }
  for (const auto& [name, rule] : result.rules) {
    if (is_dead(rule, result)) {
      problems.push_back(concat("the rule \"", name, "\" can never run: ", why_never_run(rule),
                                "; add a rule that does, or remove this one"));
    }
  }
  return problems;
}

std::vector<std::string> idle_rules(const SearchResult& result) {
  std::vector<std::string> notes;
  for (const auto& [name, rule] : result.rules) {
    if (rule.progress != RuleTally::Progress::ran && !is_dead(rule, result))
      notes.push_back(concat("The rule \"", name, "\" never ran: ", why_never_run(rule), '.'));
  }
  return notes;
}

std::string count_inputs(std::uint64_t replayed, const SearchResult& result) {
  return concat(
      "Inputs: ", replayed == 0 ? "none to replay" : grouped(replayed) + " replayed", ", ",
      result.corpus_run == 0 ? "" : grouped(result.corpus_run) + " from the corpus, ",
      grouped(result.executions), " new, ", grouped(result.discarded), " discarded",
      result.known_hits == 0 ? "" : concat(", ", grouped(result.known_hits), " ended in a known bug"));
}

}  // namespace coppice::detail
