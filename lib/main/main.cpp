// The main() of a property test.
#include "main/harness.hpp"
#include "worker/standalone.hpp"
#include "worker/worker.hpp"

int main(int argc, char** argv) {
  using namespace coppice::detail;
  adopt_harness(argc, argv);
  serve_if_worker();
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (const std::optional<int> status = run_harness_on_files(arguments)) return *status;
  return run_standalone(arguments);
}
