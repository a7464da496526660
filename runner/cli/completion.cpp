#include "runner/cli/completion.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/failure_id.hpp"
#include "runner/plan/coverage_choice.hpp"
#include "runner/project/workspace.hpp"
#include "search/names.hpp"

namespace coppice::detail {
namespace {

using Words = std::vector<std::string>;

Words values_of_flag(const std::string& flag) {
  if (flag == "--coverage") return coverage_names();
  if (flag == "--strategy") return strategy_names();
  if (flag == "--without") return technique_names();
  return {};
}

Words stored_ids() {
  Words ids;
  try {
    Workspace workspace({});
    for (const Failure& failure : workspace.store().failures().all()) {
      ids.push_back(short_id(failure.hash));
    }
  } catch (const Error&) {
    // The command itself will say what is wrong with the database.
  }
  return ids;
}

Words candidates_within(const Command& command, const std::string& previous, const std::string& partial) {
  Words flags{"--help"};
  bool takes_id = false;
  for (const Parameter& parameter : command.parameters) {
    if (parameter.name == previous && !parameter.value.empty()) return values_of_flag(previous);
    if (parameter.name.starts_with('-')) flags.push_back(parameter.name);
    takes_id = takes_id || parameter.name == "id" || parameter.name == "what";
  }
  if (partial.starts_with('-')) return flags;
  return takes_id ? stored_ids() : Words();
}

}  // namespace

Words completions(const std::vector<Command>& commands, const Words& words) {
  if (words.empty()) return {};
  const std::string& partial = words.back();
  Words candidates;
  if (words.size() == 1) {
    if (partial.starts_with('-')) candidates = {"--help", "--version"};
    for (const Command& command : commands) candidates.push_back(command.name);
  } else if (const auto command = std::ranges::find(commands, words.front(), &Command::name);
             command != commands.end()) {
    candidates = candidates_within(*command, words[words.size() - 2], partial);
  }
  std::erase_if(candidates, [&](const std::string& word) { return !word.starts_with(partial); });
  return candidates;
}

}  // namespace coppice::detail
