// coppice forget: the only way that a failure leaves the database.
#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "runner/project/workspace.hpp"
#include "runner/report/summary.hpp"
#include "runner/system/console.hpp"

namespace coppice::detail {
namespace {

int forget_failure(const Arguments& arguments) {
  Workspace workspace(arguments);
  const Failure failure = workspace.failure(*arguments.get("id"));
  workspace.store().failures().forget(failure);
  print_line(concat("Forgot failure ", short_id(failure.hash), " of ", full_name(failure.key), '.'));
  return exit_passed;
}

}  // namespace

Command forget_command() {
  return {"forget",
          "Delete a stored failure",
          {{"id", "", "A failure's ID, or the start of one", Parameter::Count::required}},
          forget_failure};
}

}  // namespace coppice::detail
