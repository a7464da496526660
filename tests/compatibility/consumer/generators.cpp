// Every generator, derive and statement. Each property holds.
#include <algorithm>
#include <chrono>
#include <coppice/coppice.hpp>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <set>

namespace gen = coppice::gen;
using coppice::Gen;
using namespace std::chrono_literals;

struct Tree {
  std::uint8_t value;
  std::vector<Tree> branches;
};
COPPICE_DERIVE(Tree, value, branches)

template <class T>
struct Box {
  T content;
};
COPPICE_DERIVE_TEMPLATE((class T), (Box<T>), content)

class Secret {
  bool hidden_ = false;
  friend COPPICE_DERIVE(Secret, hidden_)
};

static bool is_set_up = false;
COPPICE_SETUP() { is_set_up = true; }

COPPICE_PROPERTY(surroundings) {
  COPPICE_CHECK(is_set_up && std::filesystem::current_path().filename() == "work");
  COPPICE_CHECK(std::getenv("GREETING") == std::string("hello"));
}

COPPICE_PROPERTY(values, (whole, gen::integer<short>(-3, 3)), (real, gen::floating(0.5, 2.0)),
                 (wait, gen::duration(1ms, 1s)), (flag, gen::boolean()), (text, gen::string(1, 3)),
                 (plain, gen::ascii(1, 1)), (unicode, gen::utf8(0, 4)), (digits, gen::string_of("01", 2, 2)),
                 (raw, gen::bytes(2, 2)), (fixed, gen::just(7)), (word, gen::element_of({"a", "bc"})),
                 (box, gen::any<Box<Secret>>())) {
  COPPICE_ASSUME(whole != 3);
  COPPICE_NOTE(box);
  COPPICE_LABEL("all");
  COPPICE_LABEL("flagged", flag);
  COPPICE_LABEL("short", text.size() <= 3, 0.01);
  coppice::target(real);
  coppice::target(whole, "whole");
  COPPICE_CHECK(whole >= -3 && whole < 3 && real >= 0.5 && real <= 2 && wait >= 1ms && wait <= 1s);
  COPPICE_CHECK(!text.empty() && (plain[0] & 0x80) == 0 && unicode.size() <= 4 && raw.size() == 2);
  COPPICE_CHECK(digits.find_first_not_of("01") == digits.npos && fixed == 7 && (word == "a" || word == "bc"));
}

static const Gen<int> digit = gen::integer(0, 9);

COPPICE_PROPERTY(containers, (list, gen::vector(digit, 1, 2)), (three, gen::array<3>(digit)),
                 (set, gen::container<std::set>(digit, 2)),
                 (map, gen::container<std::map>(digit, digit, 1, 1)),
                 (unique, gen::unique_vector(digit, 2, 2)), (sorted, gen::sorted_vector(digit)),
                 (order, gen::permutation({1, 2})), (some, gen::subset({1, 2, 3}, 2, 2))) {
  COPPICE_CHECK(!list.empty() && three[2] <= 9 && set.size() >= 2 && map.size() == 1);
  COPPICE_CHECK(unique[0] != unique[1] && std::is_sorted(sorted.begin(), sorted.end()));
  COPPICE_CHECK(order[0] + order[1] == 3 && some[0] < some[1]);
}

COPPICE_PROPERTY(structures, (maybe, gen::optional(digit)), (owned, gen::unique_ptr(digit)),
                 (shared, gen::nullable(gen::shared_ptr(digit))), (tuple, gen::tuple(digit, digit)),
                 (box, gen::construct<Box<int>>(gen::named("content", digit))),
                 (choice, gen::one_of(gen::weighted(3, digit), 20))) {
  COPPICE_CHECK(maybe.value_or(0) <= 9 && *owned <= 9 && (!shared || *shared <= 9));
  COPPICE_CHECK(std::get<1>(tuple) <= 9 && box.content <= 9 && (choice <= 9 || choice == 20));
}

static const Gen<Tree> trees = gen::recursive<Tree>([](Gen<Tree> self) {
  return gen::record<Tree>(gen::field(&Tree::value, digit),
                           gen::field(&Tree::branches, gen::vector(self, 0, 2)));
});

static const auto even_and_odd = gen::mutual<int, int>([](Gen<int> even, Gen<int> odd) {
  const auto next = [](int n) { return n + 1; };
  return std::tuple(gen::one_of(gen::just(0), gen::map(odd, next)), gen::map(even, next));
});

COPPICE_PROPERTY(combinators, (tree, trees), (odd, std::get<1>(even_and_odd)),
                 (range, gen::filter(gen::pair(digit, digit), [](int low, int high) { return low <= high; })),
                 (below, gen::bind(digit, [](int most) { return gen::integer(-1, most); }))) {
  COPPICE_CHECK(tree.value <= 9 && tree.branches.size() <= 2 && odd % 2 == 1);
  COPPICE_CHECK(range.first <= range.second && below >= -1 && below <= 9);
}
