// coppice pull: adds the team's corpus to this database.
#include "corpus/remote.hpp"
#include "runner/commands/store_counts.hpp"
#include "runner/project/workspace.hpp"
#include "runner/system/console.hpp"

namespace coppice::detail {
namespace {

int pull_shares(const Arguments& arguments) {
  Workspace workspace(arguments);
  const std::string name = arguments.get("remote").value_or("origin");
  const Remote remote(workspace.repository(), name);
  Store& store = workspace.store_for_adding();
  std::vector<std::string> pulled;
  if (remote.pull(Share::corpus, store)) pulled.emplace_back("the corpus");
  if (remote.pull(Share::failures, store)) pulled.emplace_back("the failures");
  print_line(pulled.empty() ? concat("Nothing has been pushed to ", printable(name), " yet.")
                            : concat("Pulled ", join(pulled, " and "), " from ", printable(name), ". ",
                                     printable(store.path()), " now holds ", describe_contents(store), '.'));
  return exit_passed;
}

}  // namespace

Command pull_command() {
  return {"pull",
          "Add what the team has pushed to this database",
          {{"remote", "", "A remote's name or URL; origin unless given"}},
          pull_shares};
}

}  // namespace coppice::detail
