// Tells a new bug from an accepted one that fails at the same place, as all do in a property with one check.
#pragma once

#include <set>

#include "session/search_plan.hpp"

namespace coppice::detail {

constexpr const char* passed_before_evidence = "this input passed when the accepted one already failed";

// Names a tree among those that have passed.
std::string pass_mark(const std::string& tree);

// The examples with "known" that have failed with one identity.
struct AcceptedBug {
  std::vector<Failure> examples;
  bool is_minimal = false;  // One of them came from the shrinker, and was not written by hand.
  bool is_flaky = false;    // Then no one input is evidence.

  // From runs on earlier code in which all those examples failed too.
  std::set<std::string> passed_before;  // The marks of trees.
  std::set<std::string> failed_before;  // The hashes of failures.

  // Simpler inputs that this run has taken for the same bug. The challenge adds their hashes.
  std::vector<std::string> tolerated;
};

struct SessionContext;
class Prober;

// After a search. The failure says in `unlike_known` what the evidence is.
std::optional<Failure> find_hidden_bug(SessionContext& context, Prober& prober, AcceptedBug& accepted,
                                       const SearchResult& search, bool runs_changed_code);

}  // namespace coppice::detail
