#include "generators/laws.hpp"

#include <boost/test/unit_test.hpp>
#include <set>

#include "base/text.hpp"
#include "mutate/mutator.hpp"
#include "shrink/shrinker.hpp"
#include "value/lending.hpp"

using namespace coppice::detail;

namespace {

constexpr std::uint64_t seeds = 24;
constexpr int mutations_per_seed = 12;
constexpr std::uint64_t seeds_per_shrink = 8;
constexpr std::uint32_t max_mutant_weight = 500;  // The search also stops a tree from doubling for ever.
constexpr int candidates_per_shrink = 150;

class LawChecker {
 public:
  LawChecker(const Spec& spec, const std::function<bool(const Node&)>& in_range, Expectations expectations)
      : spec_(spec), shape_(shape_of(spec)), in_range_(in_range), expectations_(expectations) {}

  void check() {
    Tree donor = shape_.simplest;
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
      const ScratchScope scratch;
      Random random(seed);
      const auto size = static_cast<std::uint32_t>(2 * seed);
      std::optional<Node> tree =
          built(TreeMaker(random, habits_).make(shape_, size), Filling::random, "generated");
      BOOST_REQUIRE_MESSAGE(tree.has_value(), "a fresh value was discarded");
      check_storage(*tree);
      for (int i = 0; i < mutations_per_seed; ++i) {
        const Node mutant = mutator_.mutate({random, habits_, dictionary_, shape_, *tree, *donor, size});
        if (mutant.weight > max_mutant_weight) continue;
        tree = built(mutant, Filling::random, "mutated").value_or(*tree);
        check_storage(*tree);
      }
      donor = Tree(*tree);
      if (seed % seeds_per_shrink == seeds_per_shrink - 1) check_shrinking(donor);
    }
    BOOST_TEST(seen_.size() >= expectations_.distinct,
               "only " << seen_.size() << " values, such as " << *seen_.rbegin());
  }

 private:
  std::optional<Node> built(const Node& candidate, Filling filling, const char* how) const {
    building.start(filling);
    building.size = 8;
    Node tree = thaw(candidate, shape_);
    try {
      if (!in_range_(tree))
        BOOST_FAIL("out of range when " << how << ": " << write_value_json(spec_, tree).compact());
    } catch (const Discarded&) {
      return std::nullopt;
    }
    if (shape_.dynamic) tree.weight = reweighed(tree, shape_);
    return tree;
  }

  // Told without JSON, so that a loss in writing cannot hide one in reading.
  std::string identity(const Node& tree) const {
    return spec_.type() != nullptr ? std::to_string(hash_tree(spec_.builder->describe(spec_.state, tree)))
                                   : spec_.builder->show(spec_.state, tree);
  }

  void check_storage(const Node& tree) {
    const ScratchScope scratch;
    building.start(Filling::simplest);
    const std::string text = write_value_json(spec_, tree).compact();
    const std::string original = identity(tree);
    seen_.insert(text);
    building.start(Filling::stored);
    Reading reading;
    const Node stored = read_value_json(spec_, Json::parse(text), "x", reading);
    BOOST_REQUIRE_MESSAGE(identity(stored) == original && reading.notices.empty(),
                          "changed in storage: " << text);
    const Inversion inversion = invert(spec_, stored);
    BOOST_REQUIRE_MESSAGE(inversion.fit != Fit::excluded, "excluded by its own generator: " << text);
    BOOST_REQUIRE_MESSAGE(inversion.fit == Fit::exact || !expectations_.inverts, "no tree for " << text);
    building.start(Filling::simplest);
    if (inversion.has_tree())
      BOOST_REQUIRE_MESSAGE(identity(thaw(inversion.tree, shape_)) == original,
                            "the wrong tree for " << text);
  }

  // An arbitrary third of the candidates fail, which sends the shrinker through all its passes.
  void check_shrinking(const Tree& start) const {
    int candidates = 0;
    shrink(start, shape_, [&](const Node& candidate) -> Attempt {
      if (++candidates > candidates_per_shrink) return {Verdict::interrupted, {}};
      const std::optional<Node> tree = built(candidate, Filling::simplest, "shrunk");
      if (!tree) return {Verdict::discarded, {}};
      if (hash_tree(*tree) % 3 != 0) return {Verdict::passed, {}};
      return {Verdict::failed, Tree(*tree)};
    });
  }

  const Spec& spec_;
  const Shape& shape_;
  const std::function<bool(const Node&)>& in_range_;
  Expectations expectations_;
  Habits habits_;
  Dictionary dictionary_ = [] {
    Dictionary known({"word", "\xff\xc3"});
    known.numbers = {0, 255, 1000, UINT64_MAX};
    known.literals = {"literal"};
    return known;
  }();
  Mutator mutator_{{}, false};
  std::set<std::string> seen_;
};

}  // namespace

void check_laws(const Spec& generator, const std::function<bool(const Node&)>& in_range,
                Expectations expectations) {
  LawChecker(generator, in_range, expectations).check();
  recall_lent();
}

std::string minima_of(const Spec& generator, const std::function<bool(const Node&)>& fails) {
  constexpr int starts = 12;
  const Shape& shape = shape_of(generator);
  const auto attempt = [&](const Node& candidate) -> Attempt {
    building.start(Filling::simplest);
    const Node tree = thaw(candidate, shape);
    return fails(tree) ? Attempt{Verdict::failed, Tree(tree)} : Attempt{Verdict::passed, {}};
  };
  std::set<std::string> ends;
  Random random(1);
  for (int found = 0, tries = 0; found < starts && tries < 20'000; ++tries) {
    const ScratchScope scratch;
    const Attempt start = attempt(TreeMaker(random, {}).make(shape, 40));
    if (start.verdict != Verdict::failed) continue;
    ++found;
    ends.insert(write_value_json(generator, *shrink(start.built, shape, attempt).tree).compact());
  }
  recall_lent();
  return join({ends.begin(), ends.end()}, " or ");
}

std::string simplest_form(const Spec& generator) {
  const ScratchScope scratch;
  building.start(Filling::simplest);
  return write_value_json(generator, simplest_built(generator)).compact();
}
