// coppice push: adds what this database has found to the team's corpus.
#include "base/text.hpp"
#include "corpus/remote.hpp"
#include "runner/project/workspace.hpp"
#include "runner/system/console.hpp"

namespace coppice::detail {
namespace {

int push_shares(const Arguments& arguments) {
  Workspace workspace(arguments);
  const std::string name = arguments.get("remote").value_or("origin");
  const Remote remote(workspace.repository(), name);
  const auto push = [&](Share share, const char* what) {
    print_line(remote.push(share, workspace.store())
                   ? concat("Pushed the ", what, " to ", printable(name), '.')
                   : concat("Nothing is new in the ", what, " for ", printable(name), '.'));
  };
  push(Share::corpus, "corpus");
  if (arguments.has("--failures")) push(Share::failures, "failures");
  return exit_passed;
}

}  // namespace

Command push_command() {
  return {"push",
          "Share the corpus, key-frames and costs through a git remote",
          {{"remote", "", "A remote's name or URL; origin unless given"},
           {"--failures", "", "Send the failures too, which all who can read the remote will see"}},
          push_shares};
}

}  // namespace coppice::detail
