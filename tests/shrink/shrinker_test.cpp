// The shrinker's side of its contract with an oracle, its order, and what large inputs cost.
#include "shrink/shrinker.hpp"

#include <bit>
#include <boost/test/unit_test.hpp>
#include <limits>
#include <set>
#include <string>
#include <vector>

#include "shrink/order.hpp"
#include "tree/generate.hpp"
#include "tree/nodes.hpp"
#include "tree/shape_graph.hpp"

using namespace coppice::detail;
using shrinking::is_simpler;

namespace {

struct Shapes {
  Shape& add(Kind kind, std::int64_t low, std::int64_t high, std::vector<const Shape*> parts = {}) {
    Domain domain;
    domain.kind = kind;
    domain.width = 64;
    domain.is_signed = true;
    domain.low = static_cast<std::uint64_t>(low);
    domain.high = static_cast<std::uint64_t>(high);
    if (kind == Kind::choice) domain.values.assign(parts.size(), 1);
    Shape& shape = graph.add(domain);
    shape.parts = std::move(parts);
    return shape;
  }
  Shape& integer() { return add(Kind::integer, -1'000'000, 1'000'000); }
  Shape& list(const Shape& part) { return add(Kind::sequence, 0, unbounded_length, {&part}); }
  Shape& record(std::vector<const Shape*> parts) { return add(Kind::record, 0, 0, std::move(parts)); }
  Shape& choice(std::vector<const Shape*> parts) { return add(Kind::choice, 0, 0, std::move(parts)); }
  void finish() { BOOST_TEST_REQUIRE(graph.finish()); }

  Shrunk shrink_while(const Node& start, const Shape& shape, const std::function<bool(const Node&)>& fails) {
    return shrink(Tree(start), shape, [&](const Node& candidate) {
      if (!fails(candidate)) return Attempt{Verdict::passed, {}};
      ++failing_attempts;
      return Attempt{Verdict::failed, Tree(candidate)};
    });
  }

  ScratchScope scratch;
  ShapeGraph graph;
  Random random{1};
  unsigned failing_attempts = 0;
};

Node number(std::int64_t value) { return scalar_node(static_cast<std::uint64_t>(value)); }

Node random_numbers(Random& random, std::size_t count) {
  std::vector<Node> items(count);
  for (Node& item : items) item = scalar_node(random.below(1'000'000));
  return list_of(items);
}

void check_ascending(const std::vector<Node>& trees, const Shape& shape) {
  for (std::size_t i = 0; i < trees.size(); ++i) {
    for (std::size_t j = 0; j < trees.size(); ++j) {
      BOOST_TEST(is_simpler(trees[i], trees[j], shape) == (i < j), "trees " << i << " and " << j);
    }
  }
}

}  // namespace

BOOST_FIXTURE_TEST_CASE(floats_go_whole_then_fraction_then_not_finite, Shapes) {
  using Limits = std::numeric_limits<double>;
  const Shape& shape = add(Kind::floating, 0, 0);
  finish();
  std::vector<Node> trees;
  for (const double value : {0.0, -0.0, 1.0, -1.0, 2.0, 1e300, 0.25, -0.25, 1.5, Limits::infinity(),
                             -Limits::infinity(), Limits::quiet_NaN(), Limits::signaling_NaN()}) {
    trees.push_back(scalar_node(std::bit_cast<std::uint64_t>(value)));
  }
  check_ascending(trees, shape);
}

BOOST_FIXTURE_TEST_CASE(elements_count_before_values_and_fields_do_not_count, Shapes) {
  const Shape& shape = list(choice({&record({&integer(), &integer(), &integer()}), &integer()}));
  finish();
  const Node box = choice_node(0, list_of({number(9), number(9), number(9)}));
  const auto plain = [](int value) { return choice_node(1, number(value)); };
  check_ascending({list_of({}), list_of({box}), list_of({plain(0)}), list_of({plain(1)}),
                   list_of({plain(-1)}), list_of({box, plain(5)}), list_of({plain(0), box})},
                  shape);
}

// An oracle that fails at random drives the passes through states that no sensible property would.
BOOST_FIXTURE_TEST_CASE(candidates_conform_and_are_new_and_each_improvement_is_simpler, Shapes) {
  Shape& text = add(Kind::bytes, 2, 9);
  text.style = Style::utf8;
  Shape& letters = add(Kind::bytes, 0, 5);
  letters.alphabet = "zyx";
  Shape& ratio = add(Kind::floating, std::bit_cast<std::int64_t>(0.5), std::bit_cast<std::int64_t>(7.5));
  ratio.is_signed = false;
  Shape& tree = choice({&text, &text});
  tree.parts[1] = &record({&tree, &add(Kind::integer, 3, 900), &tree});
  const Shape& shape =
      record({&tree, &list(letters), &ratio, &add(Kind::sequence, 2, 4, {&add(Kind::integer, -70, -5)})});
  finish();
  for (int round = 0; round < 200; ++round) {
    Tree best(TreeMaker(random, {}).make(shape, 40));
    std::set<std::uint64_t> seen;
    const auto oracle = [&](const Node& candidate) {
      if (!same_tree(conform(candidate, shape), candidate)) BOOST_FAIL("a candidate does not conform");
      if (!seen.insert(hash_tree(candidate)).second) BOOST_FAIL("a candidate was run twice");
      if (random.one_in(20)) return Attempt{Verdict::failed, Tree(candidate)};
      return Attempt{random.one_in(4) ? Verdict::discarded : Verdict::passed, {}};
    };
    const Shrunk shrunk = shrink(Tree(best), shape, oracle, [&](const Node& improved) {
      BOOST_TEST(is_simpler(improved, *best, shape));
      best = Tree(improved);
    });
    BOOST_TEST(same_tree(*shrunk.tree, *best));
    BOOST_TEST(shrunk.executions == seen.size());
  }
}

BOOST_FIXTURE_TEST_CASE(what_was_built_is_judged_and_not_what_was_proposed, Shapes) {
  const Shape& shape = integer();
  finish();
  const auto refit_to = [&](int value) {
    const auto oracle = [&](const Node&) { return Attempt{Verdict::failed, Tree(number(value))}; };
    return shrink(Tree(number(50)), shape, oracle).tree->bits;
  };
  BOOST_TEST(refit_to(7) == 7U);
  BOOST_TEST(refit_to(70) == 50U);
}

BOOST_FIXTURE_TEST_CASE(a_stop_keeps_the_best_so_far, Shapes) {
  const Shape& shape = list(integer());
  finish();
  int calls = 0;
  const Shrunk shrunk = shrink(Tree(random_numbers(random, 64)), shape, [&](const Node& candidate) {
    if (++calls > 2) return Attempt{Verdict::interrupted, {}};
    return Attempt{candidate.count > 0 ? Verdict::failed : Verdict::passed, Tree(candidate)};
  });
  BOOST_TEST(shrunk.cut_short);
  BOOST_TEST(calls == 3);
  BOOST_TEST(shrunk.tree->count == 32U);
}

BOOST_FIXTURE_TEST_CASE(a_long_list_that_must_stay_long_takes_few_executions, Shapes) {
  const Shape& shape = list(integer());
  finish();
  const Shrunk shrunk =
      shrink_while(random_numbers(random, 1000), shape, [](const Node& list) { return list.count >= 256; });
  BOOST_TEST(same_tree(*shrunk.tree, list_of(std::vector(256, number(0)))));
  BOOST_TEST(!shrunk.cut_short);
  BOOST_TEST(shrunk.executions < 300U);
  BOOST_TEST(failing_attempts < 20U);
}

BOOST_FIXTURE_TEST_CASE(equal_neighbours_are_not_each_added_up, Shapes) {
  const Shape& shape = list(add(Kind::integer, 1, 9));
  finish();
  const Node ones = list_of(std::vector(2000, number(1)));
  const Shrunk shrunk = shrink_while(ones, shape, [](const Node& list) { return list.count >= 2000; });
  BOOST_TEST(same_tree(*shrunk.tree, ones));
  BOOST_TEST(shrunk.executions < 100U);
}

BOOST_FIXTURE_TEST_CASE(one_byte_deep_in_100_kb_takes_few_executions, Shapes) {
  const Shape& shape = add(Kind::bytes, 0, unbounded_length);
  finish();
  std::string bytes(100'000, '\0');
  for (char& byte : bytes) byte = static_cast<char>(128 + random.below(128));
  const Shrunk shrunk = shrink_while(bytes_node(bytes), shape, [](const Node& data) {
    return data.count >= 70'000 && data.bytes[60'000] > 100;
  });
  std::string expected(70'000, '\0');
  expected[60'000] = 101;
  BOOST_TEST((bytes_of(*shrunk.tree) == expected));
  BOOST_TEST(shrunk.executions < 1000U);
  BOOST_TEST(failing_attempts < 60U);
}

BOOST_FIXTURE_TEST_CASE(a_deep_chain_is_halved_at_each_failing_attempt, Shapes) {
  Shape& chain = choice({&integer(), &integer()});
  chain.parts[1] = &record({&chain});
  finish();
  Node tree = choice_node(0, number(5));
  for (int depth = 0; depth < 1000; ++depth) tree = choice_node(1, list_of({tree}));
  const auto depth_of = [](Node node) {
    int depth = 0;
    for (; node.count == 1; node = *node.items->items) ++depth;
    return depth;
  };
  const Shrunk shrunk = shrink_while(tree, chain, [&](const Node& node) { return depth_of(node) >= 20; });
  BOOST_TEST(depth_of(*shrunk.tree) == 20);
  BOOST_TEST(failing_attempts < 30U);
}
