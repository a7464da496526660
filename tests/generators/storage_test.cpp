// The stored form of each kind of value, and what becomes of it when the code moves on.
#include <bit>
#include <limits>
#include <map>

#include "generators/laws.hpp"
#include "support/check_error.hpp"

using coppice::detail::Fit;

namespace {

enum class Unnamed { seven = 7 };

struct Grown {
  int old;
  int initialised = 42;
  std::string plain;
  ::Kind kind;
};
COPPICE_DERIVE(Grown, old, initialised, plain, kind)

struct Swapped {
  const int first;
  const int second;
};
COPPICE_DERIVE(Swapped, second, first)

}  // namespace

BOOST_AUTO_TEST_SUITE(storage)

BOOST_AUTO_TEST_CASE(structures) {
  check_form(Packet{::Kind::data, "", {{::Kind::ping, "x", {}}}},
             R"({"kind":"data","body":"","parts":[{"kind":"ping","body":"x","parts":[]}]})");
  check_form(std::tuple(1, std::vector{true}), "[1,[true]]");
  check_form(std::map<std::string, int>{{"a", 1}}, R"([["a",1]])");
  check_form(static_cast<::Kind>(3), "3");
  check_form(Unnamed::seven, R"("seven")");
}

BOOST_AUTO_TEST_CASE(variants_and_optionals) {
  using Variant = std::variant<store::Put, int, int, std::string, store::Clear>;
  check_form(Variant(store::Put{1}), R"({"Put":{"key":1}})");
  check_form(Variant(store::Clear{}), R"({"Clear":{}})");
  check_form(Variant(std::in_place_index<1>, 5), R"({"int32":5})");
  check_form(Variant(std::in_place_index<2>, 5), R"({"int32#2":5})");
  using Nested = std::optional<std::unique_ptr<int>>;
  check_form(Nested(), "null");
  check_form(Nested(nullptr), R"({"some":null})");
  check_form(Nested(std::make_unique<int>(2)), R"({"some":2})");
  check_form(std::make_unique<int>(2), "2");
}

BOOST_AUTO_TEST_CASE(numbers_and_strings) {
  check_form(std::int64_t{1} << 53, "9007199254740992");
  check_form((std::int64_t{1} << 53) + 1, R"("9007199254740993")");
  check_form(std::numeric_limits<std::int64_t>::min(), R"("-9223372036854775808")");
  check_form(UINT64_MAX, R"("18446744073709551615")");
  check_form(~__uint128_t{0}, R"("340282366920938463463374607431768211455")");
  check_form(0.1, "0.1");
  check_form(0.1F, "0.1");
  check_form(-0.0, "-0.0");
  check_form(std::numeric_limits<double>::denorm_min(), "5e-324");
  check_form(std::numeric_limits<float>::denorm_min(), "1e-45");
  check_form(-std::numeric_limits<double>::infinity(), R"("-inf")");
  check_form(std::bit_cast<double>(0xfff0000000000123), R"("nan:0xfff0000000000123")");
  check_form(std::bit_cast<float>(0x7f800001), R"("nan:0x7f800001")");
  check_form(std::string("\0\xc3\xa9", 3), "\"\\u0000\xc3\xa9\"");
  check_form(std::string("a\xff"), R"({"hex":"61ff"})");
  check_form(std::vector<std::uint8_t>{'a'}, R"({"hex":"61"})");
}

BOOST_AUTO_TEST_CASE(a_value_outside_the_range_loads_unchanged) {
  const auto loaded = load(gen::vector(gen::integer(0, 9), 0, 1), "[50, -1]");
  BOOST_CHECK((loaded.value == std::vector{50, -1}));
  BOOST_CHECK(loaded.fit == Fit::excluded);
}

BOOST_AUTO_TEST_CASE(a_value_is_mutated_only_through_a_tree_that_rebuilds_it) {
  const auto squares = gen::map(gen::integer(0, 40'000), [](int root) { return root * root; });
  BOOST_CHECK(load(squares, "1").fit == Fit::exact);
  BOOST_CHECK(load(squares, "49").fit == Fit::partial);
  BOOST_TEST(load(squares, "49").value == 49);
}

BOOST_AUTO_TEST_CASE(a_gained_field_takes_its_default_with_a_notice) {
  for (const auto& generator :
       {gen::any<Grown>(), gen::record<Grown>(gen::field(&Grown::initialised, gen::integer(0, 99)))}) {
    const auto loaded = load(generator, R"({"old": 5})");
    BOOST_TEST(stored_form(loaded.value) == R"({"old":5,"initialised":42,"plain":"","kind":"ping"})");
    BOOST_REQUIRE(loaded.notices.size() == 3);
    BOOST_TEST(loaded.notices[0] == "Grown::initialised is not in the stored value, so it takes its default");
  }
}

BOOST_AUTO_TEST_CASE(a_misfit_names_its_path_and_reason) {
  const auto packets = gen::any<Packet>();
  CHECK_ERROR(load(packets, R"({"parts": [{"bdy": ""}]})"), "x.parts[0]: unknown key \"bdy\"");
  CHECK_ERROR(load(packets, R"({"kind": "pong"})"), "x.kind: \"pong\" is not one of ping, data");
  CHECK_ERROR(load(packets, R"({"parts": 1})"), "x.parts: expected an array");
  CHECK_ERROR(load(gen::any<store::Put>(), R"({"key": 256})"), "x.key: 256 does not fit its type");
  CHECK_ERROR(load(gen::any<int>(), "1.5"), "expected an integer");
  CHECK_ERROR((load(gen::any<std::map<std::string, int>>(), R"([["a", 1], ["a", 2]])")), "appears twice");
  CHECK_ERROR(load(gen::any<Swapped>(), R"({"first": 1, "second": 2})"), "in the order of their declaration");
}

BOOST_AUTO_TEST_CASE(names_keep_an_opaque_tree_stable) {
  const auto tens = gen::named("tens", gen::integer(0, 9));
  const auto ones = gen::named("ones", gen::integer(0, 9));
  const char* stored = R"({"$tree": {"tens": 4, "ones": 2}, "$printed": "Secret 42"})";
  for (const auto& generator :
       {gen::map(gen::tuple(tens, ones), [](int a, int b) { return Secret(10 * a + b); }),
        gen::map(gen::tuple(ones, tens), [](int a, int b) { return Secret(a + 10 * b); })}) {
    BOOST_TEST(load(generator, stored).value.number() == 42);
    BOOST_TEST(load(generator, stored).notices.empty());
  }
}

BOOST_AUTO_TEST_CASE(a_tree_holds_what_a_function_was_given) {
  const auto doubled = gen::map(gen::integer(0, 9), [](int half) { return 2 * half; });
  BOOST_TEST(load(doubled, "4").value == 4);
  BOOST_TEST(load(doubled, R"({"$tree": 4})").value == 8);
  BOOST_TEST(load(doubled, R"({"$tree": 40})").value == 80);
  BOOST_CHECK(load(doubled, R"({"$tree": 4})").fit == Fit::exact);

  const Gen<std::optional<int>> converted = gen::named("half", doubled);
  const auto secrets =
      gen::map(gen::tuple(converted, doubled), [](std::optional<int> a, int b) { return Secret(*a + b); });
  BOOST_TEST(load(secrets, R"({"$tree": {"half": 4, "1": 2}})").value.number() == 6);
}

BOOST_AUTO_TEST_SUITE_END()
