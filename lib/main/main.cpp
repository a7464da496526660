// The main() of a property test that has none of its own. adapter/framework.cpp runs before it.
#include "worker/frameworks.hpp"
#include "worker/standalone.hpp"
#include "worker/worker.hpp"

int main(int argc, char** argv) {
  using namespace coppice::detail;
  if (!frameworks().empty()) return frameworks().front()->run(argc, argv);
  if (serve_if_worker()) return 0;
  return run_standalone({argv + 1, argv + argc});
}
