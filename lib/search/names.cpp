// The table of strategies, and the names of everything that can be chosen or switched off.
#include "search/names.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "search/strategy.hpp"

namespace coppice::detail {
namespace {

constexpr std::pair<const char*, MakeStrategy*> strategy_table[] = {
    {"default", make_portfolio}, {"random", make_random}, {"walk", make_walk}, {"anneal", make_anneal},
    {"uniform", make_uniform},   {"queue", make_queue},   {"rare", make_rare},
};

}  // namespace

std::unique_ptr<Strategy> make_strategy(std::string_view name, Search& search) {
  for (const auto& [known, make] : strategy_table) {
    if (name == known) return make(search);
  }
  throw Error(concat("there is no strategy \"", name, "\"; choose one of ", join(strategy_names(), ", ")));
}

std::vector<std::string> strategy_names() {
  std::vector<std::string> names;
  for (const auto& strategy : strategy_table) names.emplace_back(strategy.first);
  return names;
}

std::vector<std::string> technique_names() {
  std::vector<std::string> names(technique_spellings.begin(), technique_spellings.end());
  for (const Mutation& mutation : mutations()) names.emplace_back(mutation.name);
  return names;
}

}  // namespace coppice::detail
