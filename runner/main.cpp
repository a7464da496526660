// The `coppice` program. Each command is a file in commands/, from which the build makes command_list.hpp.
#include <csignal>
#include <exception>

#include "command_list.hpp"
#include "coppice/detail/scopes.hpp"
#include "runner/system/command.hpp"
#include "runner/system/console.hpp"

#define COPPICE_DECLARE(name) Command name();
#define COPPICE_DESCRIBE(name) name(),

namespace coppice::detail {
COPPICE_COMMANDS(COPPICE_DECLARE)
}

int main(int argc, char** argv) {
  using namespace coppice::detail;
  const EngineScope scope;        // As a subproject, it may have been linked with -ffast-math.
  std::signal(SIGXFSZ, SIG_IGN);  // A quota is then a full disk, and hides no failure.
  try {
    return dispatch({COPPICE_COMMANDS(COPPICE_DESCRIBE)}, argc, argv);
  } catch (const std::exception& error) {
    print_error(error.what());
    return exit_error;
  }
}
