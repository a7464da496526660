// coppice gc: makes the corpus small without losing coverage.
#include "runner/commands/store_counts.hpp"
#include "runner/project/workspace.hpp"
#include "runner/system/console.hpp"

namespace coppice::detail {
namespace {

int collect_garbage(const Arguments& arguments) {
  Workspace workspace(arguments);
  const std::size_t dropped = workspace.store().collect_garbage();
  print_line(concat("Dropped ", plural(dropped, "corpus input"), ", and kept ",
                    describe_contents(workspace.store()), '.'));
  return exit_passed;
}

}  // namespace

Command gc_command() { return {"gc", "Drop the corpus inputs that add no coverage", {}, collect_garbage}; }

}  // namespace coppice::detail
