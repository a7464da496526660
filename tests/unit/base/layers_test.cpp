// The lint step's check that includes point downwards.
#include <boost/test/unit_test.hpp>

#include "support/expect.hpp"

BOOST_AUTO_TEST_CASE(an_include_that_points_upwards_fails_the_lint_step) {
  using namespace coppice::test;
  const ScratchDir tree;
  const auto check = [&] { return run({source_dir() + "/scripts/check-layers", tree.path()}); };
  tree.write("lib/tree/a.cpp", "#include \"base/a.hpp\"\n");
  tree.write("corpus/a.cpp", "#include \"tree/a.hpp\"\n");
  tree.write("runner/execute/a.cpp", "#include \"runner/plan/a.hpp\"\n");
  expect(check(), 0);
  tree.write("lib/base/a.hpp", "#include \"tree/a.hpp\"\n");
  tree.write("corpus/a.hpp", "#include \"runner/plan/a.hpp\"\n");
  tree.write("runner/plan/a.hpp", "#include \"runner/execute/a.hpp\"\n");
  tree.write("runner/misc/a.hpp", "#include \"base/a.hpp\"\n");
  expect(check(), 1, {"lib/base/a.hpp:1", "corpus/a.hpp:1", "runner/plan/a.hpp:1", "runner/misc/a.hpp:1"});
}
