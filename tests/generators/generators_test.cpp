// Every generator against the shared laws, with its simplest value and its errors.
#include <algorithm>
#include <bitset>
#include <chrono>
#include <deque>
#include <list>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "base/text.hpp"
#include "generators/laws.hpp"
#include "support/check_error.hpp"

namespace {

using coppice::detail::Fit;
using namespace std::chrono_literals;

template <class K, class V>
struct Entry {
  K key;
  V value;
};
struct Chain {
  int link;
  std::unique_ptr<Chain> next;
};
struct Block;
struct Statement {
  int code;
  std::vector<Block> blocks;
};
struct Block {
  std::vector<Statement> statements;
};
COPPICE_DERIVE_TEMPLATE((class K, class V), (Entry<K, V>), key, value)
COPPICE_DERIVE(Chain, link, next)
COPPICE_DERIVE(Statement, code, blocks)
COPPICE_DERIVE(Block, statements)

Gen<int> digit() { return gen::integer(0, 9); }
Gen<Secret> secret() { return gen::construct<Secret>(gen::integer(0, 99)); }

bool is_digit(int value) { return value >= 0 && value <= 9; }

auto digits(std::size_t least, std::size_t most) {
  return [=](const auto& values) {
    return values.size() >= least && values.size() <= most &&
           std::all_of(values.begin(), values.end(), is_digit);
  };
}

bool is_valid(const Block& block) {
  for (const Statement& statement : block.statements) {
    if (!is_digit(statement.code) || !std::all_of(statement.blocks.begin(), statement.blocks.end(), is_valid))
      return false;
  }
  return block.statements.size() <= 3;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(generators)

BOOST_AUTO_TEST_CASE(numbers) {
  laws(gen::integer(-5, 300), [](int value) { return value >= -5 && value <= 300; });
  laws(gen::integer(UINT64_MAX - 99, UINT64_MAX),
       [](std::uint64_t value) { return value >= UINT64_MAX - 99; });
  laws(gen::floating(0.25, 1e9), [](double value) { return value >= 0.25 && value <= 1e9; });
  laws(gen::floating(-0.1F, 0.1F), [](float value) { return value >= -0.1F && value <= 0.1F; });
  laws(gen::boolean(), anything, {2});
  laws(gen::duration(5ms, 2s), [](std::chrono::milliseconds value) { return value >= 5ms && value <= 2s; });
  laws(Gen<std::uint8_t>(digit()), is_digit, {10});
  CHECK_ERROR(gen::integer(3, 2), "has no values");
  CHECK_ERROR(gen::floating(1, 0), "has no values");
  CHECK_ERROR(Gen<std::uint8_t>(gen::integer(0, 256)), "narrow the range");
  CHECK_ERROR(gen::integer(-1, std::size_t{5}), "name a wider one");
}

BOOST_AUTO_TEST_CASE(strings) {
  laws(gen::string(2, 5), [](const std::string& text) { return text.size() >= 2 && text.size() <= 5; });
  laws(gen::bytes(1, 3), [](const auto& bytes) { return !bytes.empty() && bytes.size() <= 3; });
  laws(gen::ascii(), [](const std::string& text) {
    return std::all_of(text.begin(), text.end(), [](unsigned char letter) { return letter < 128; });
  });
  laws(gen::utf8(1, 9), [](const std::string& text) {
    return coppice::detail::is_utf8(text) && !text.empty() && text.size() <= 9;
  });
  laws(gen::string_of("xyz"),
       [](const std::string& text) { return text.find_first_not_of("xyz") == std::string::npos; });
  laws(gen::container<std::string>(gen::element_of("a\xe9")),
       [](const std::string& text) { return text.find_first_not_of("a\xe9") == std::string::npos; });
  CHECK_ERROR(gen::string(5, 2), "give the minimum first");
  CHECK_ERROR(gen::string_of(""), "empty alphabet");
}

BOOST_AUTO_TEST_CASE(any_describable_type) {
  laws(gen::any<Packet>(),
       [](const Packet& packet) { return packet.kind == Kind::ping || packet.kind == Kind::data; });
  laws(gen::any<
           std::tuple<std::int64_t, double, float, char, std::byte, __int128_t, __uint128_t, std::bitset<70>,
                      std::chrono::seconds, std::array<bool, 2>, std::optional<std::optional<int>>>>(),
       anything);
  laws(gen::any<std::variant<int, int, store::Clear, std::shared_ptr<int>, Entry<int, std::string>, Chain>>(),
       anything);
  laws(gen::any<std::pair<std::set<int>, std::unordered_map<int, int>>>(), anything);
}

BOOST_AUTO_TEST_CASE(sequences) {
  laws(gen::vector(digit(), 1, 4), digits(1, 4));
  laws(gen::container<std::deque>(digit(), 2, 6), digits(2, 6));
  laws(gen::container<std::list>(digit(), 0, 3), digits(0, 3));
  laws(gen::array<3>(digit()), digits(3, 3));
  laws(gen::sorted_vector(digit(), 2, 9), [](const std::vector<int>& values) {
    return digits(2, 9)(values) && std::is_sorted(values.begin(), values.end());
  });
  BOOST_CHECK(load(gen::sorted_vector(digit()), "[2, 1]").fit == Fit::excluded);
}

BOOST_AUTO_TEST_CASE(distinct_elements) {
  laws(gen::container<std::set>(digit(), 7, 9), digits(7, 9));
  laws(gen::container<std::unordered_set>(digit(), 2, 5), digits(2, 5));
  laws(gen::container<std::map>(gen::string(0, 1), digit(), 4, 6),
       [](const auto& map) { return map.size() >= 4 && map.size() <= 6; });
  laws(gen::container<std::unordered_map<int, int>>(digit(), digit(), 10),
       [](const auto& map) { return map.size() == 10; });
  laws(gen::unique_vector(digit(), 10), [](const std::vector<int>& values) {
    return digits(10, 10)(values) && std::set(values.begin(), values.end()).size() == 10;
  });
  const Gen<int> even = gen::filter(digit(), [](int value) { return value % 2 == 0; });
  laws(gen::container<std::set>(even, 4), digits(4, 5), {5});

  BOOST_TEST(simplest_form(gen::container<std::set>(gen::any<int>(), 3)) == "[-1,0,1]");
  BOOST_TEST(simplest_form(gen::container<std::map>(gen::string(), digit(), 3)) ==
             R"([["",0],["a",0],["b",0]])");
  BOOST_CHECK(load(gen::unique_vector(digit()), "[1, 1]").fit == Fit::excluded);
  CHECK_ERROR(gen::unique_vector(digit(), 11), "needs 11 distinct values, but its generator has at most 10");
  CHECK_ERROR(gen::container<std::map>(gen::string_of("ab", 0, 1), digit(), 4), "has at most 3");
  const auto starved = gen::container<std::set>(even, 6);
  CHECK_ERROR(simplest_form(starved), "did not make so many");
}

BOOST_AUTO_TEST_CASE(permutations_and_subsets) {
  const std::vector<int> given{3, 1, 4, 1, 5, 9};
  laws(gen::permutation(given), [&](const std::vector<int>& values) {
    return std::is_permutation(values.begin(), values.end(), given.begin(), given.end());
  });
  laws(gen::subset({1, 2, 3, 4, 5, 6, 7}, 2, 5), [](const std::vector<int>& values) {
    return digits(2, 5)(values) &&
           std::adjacent_find(values.begin(), values.end(), std::greater_equal()) == values.end();
  });
  BOOST_TEST(simplest_form(gen::permutation(given)) == "[3,1,4,1,5,9]");
  BOOST_TEST(simplest_form(gen::permutation(std::vector<int>())) == "[]");
  BOOST_CHECK(load(gen::permutation(given), "[3, 3, 4, 1, 5, 9]").fit == Fit::excluded);
  BOOST_CHECK(load(gen::subset(given), "[4, 3]").fit == Fit::excluded);
  CHECK_ERROR(gen::subset(given, 7), "lower its minimum");
}

BOOST_AUTO_TEST_CASE(alternatives) {
  laws(gen::just(4), [](int value) { return value == 4; }, {1});
  laws(gen::element_of({"a", "bc"}), [](const std::string& text) { return text == "a" || text == "bc"; },
       {2});
  laws(gen::one_of(77, gen::weighted(5, digit())), [](int value) { return value == 77 || is_digit(value); },
       {11});
  laws(gen::optional(digit()), [](std::optional<int> value) { return is_digit(value.value_or(0)); }, {8});
  using Command = std::variant<store::Clear, int, store::Put>;
  laws(Gen<Command>(gen::one_of(gen::any<store::Put>(), gen::any<store::Clear>())),
       [](const Command& command) { return command.index() != 1; });
  laws(gen::shared_ptr(digit()), [](const auto& pointer) { return pointer != nullptr && is_digit(*pointer); },
       {10});
  CHECK_ERROR(gen::element_of(std::vector<int>()), "give it at least one");
  CHECK_ERROR(gen::one_of(gen::weighted(0, digit())), "a weight above 0");
}

BOOST_AUTO_TEST_CASE(shrinking_across_alternatives_ends_at_the_fewest_elements) {
  const auto three_large = [](const std::vector<int>& values) {
    return std::ranges::count_if(values, [](int value) { return value > 1000; }) >= 3;
  };
  const auto few = gen::vector(gen::any<int>(), 0, 10);
  const auto many = gen::vector(gen::any<int>(), 50, 100);
  for (const auto& generator : {gen::one_of(few, many), gen::one_of(many, few)})
    BOOST_TEST(minima(generator, three_large) == "[1001,1001,1001]");
  BOOST_TEST(minima(gen::one_of(std::vector(50, 2000), few), anything) == "[]");
  BOOST_TEST(minima(gen::one_of(gen::string(20, 30), gen::string(1, 5)), anything) == R"("a")");
  BOOST_TEST(minima(gen::one_of("first", "b"), anything) == R"("first")");
}

BOOST_AUTO_TEST_CASE(a_unique_vector_compares_few_pairs) {
  static std::size_t comparisons = 0;
  struct Key {
    int number;
    bool operator==(const Key& other) const { return ++comparisons, number == other.number; }
    std::strong_ordering operator<=>(const Key& other) const {
      return ++comparisons, number <=> other.number;
    }
  };
  simplest_form(gen::unique_vector(gen::construct<Key>(gen::integer(0, 4000)), 2000));
  BOOST_TEST(comparisons < 200'000U);
}

BOOST_AUTO_TEST_CASE(weights_shift_fresh_values) {
  using namespace coppice::detail;
  const Gen<int> generator = gen::one_of(gen::just(0), gen::weighted(9, gen::just(1)));
  Random random(1);
  int ones = 0;
  for (int i = 0; i < 1000; ++i) {
    const ScratchScope scratch;
    ones += Access::build(
        generator, TreeMaker(random, {false, false, false}).make(shape_of(Access::spec(generator)), 4));
  }
  BOOST_TEST((ones > 850 && ones < 950));
}

BOOST_AUTO_TEST_CASE(combinators) {
  laws(gen::tuple(digit(), gen::pair(digit(), gen::boolean())),
       [](const auto& value) { return is_digit(std::get<1>(value).first); });
  laws(gen::record<Packet>(gen::field(&Packet::body, gen::string(1, 2))),
       [](const Packet& packet) { return packet.body.size() - 1 < 2; });
  laws(gen::map(gen::integer(0, 99), [](int value) { return 3 * value; }),
       [](int value) { return value % 3 == 0; });
  laws(gen::filter(gen::pair(digit(), digit()), [](int a, int b) { return a < b; }),
       [](auto pair) { return pair.first < pair.second; });
  laws(gen::bind(gen::integer(1, 4), [](std::size_t length) { return gen::vector(digit(), length, length); }),
       digits(1, 4));
}

BOOST_AUTO_TEST_CASE(recursion) {
  const auto chains = gen::recursive<Chain>([](const Gen<Chain>& self) {
    return gen::record<Chain>(gen::field(&Chain::link, digit()),
                              gen::field(&Chain::next, gen::nullable(gen::unique_ptr(self))));
  });
  laws(chains, [](const Chain& chain) {
    return is_digit(chain.link) && (!chain.next || is_digit(chain.next->link));
  });

  const Gen<Block> blocks =
      std::get<1>(gen::mutual<Statement, Block>([](const Gen<Statement>& statement, const Gen<Block>& block) {
        return std::tuple(gen::record<Statement>(gen::field(&Statement::code, digit()),
                                                 gen::field(&Statement::blocks, gen::vector(block))),
                          gen::record<Block>(gen::field(&Block::statements, gen::vector(statement, 1, 3))));
      }));
  laws(blocks, is_valid);

  std::string deep = "null";
  for (int i = 0; i < 1500; ++i) deep = R"({"link": 1, "next": )" + deep + '}';
  BOOST_CHECK(load(chains, deep).fit == Fit::exact);

  const auto endless = gen::recursive<Chain>([](const Gen<Chain>& self) {
    return gen::record<Chain>(gen::field(&Chain::next, gen::unique_ptr(self)));
  });
  CHECK_ERROR(simplest_form(endless), "no base case");
}

BOOST_AUTO_TEST_CASE(opaque_values) {
  laws(secret(), [](const Secret& value) { return value.number() >= 0 && value.number() < 100; });
  laws(gen::unique_ptr(secret()), anything);
  laws(gen::optional(gen::one_of(gen::named("big", secret()), Secret(-1))), anything);
  laws(gen::container<std::set>(secret(), 3, 5),
       [](const auto& values) { return values.size() >= 3 && values.size() <= 5; });
  laws(gen::permutation({Secret(1), Secret(2), Secret(3)}),
       [](const auto& values) { return values.size() == 3; }, {6});
  laws(gen::array<2>(secret()), anything);
  CHECK_ERROR(load(gen::array<2>(secret()), "[]"), "expected 2 elements");
}

BOOST_AUTO_TEST_SUITE_END()
