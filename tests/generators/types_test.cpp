// Types that need no derive: aggregates, enums, views and the standard library's.
#include <chrono>
#include <complex>
#include <filesystem>
#include <limits>
#include <span>

#include "generators/laws.hpp"
#include "support/check_error.hpp"

namespace plain {

enum Level { low = -3, high = 900 };
enum class Handle : std::uint16_t {};
struct Leaf {
  Level level;
  char code[2];
};
template <class T>
struct Branch {
  T value;
  std::vector<Branch> branches;
  std::variant<Leaf, Level> tip;
};
struct View {
  std::string_view name;
  std::span<const int> numbers;
};
struct Settings {
  int retries = 3;
  int port = 80;
};

}  // namespace plain

BOOST_AUTO_TEST_SUITE(types)

using coppice::detail::Fit;

BOOST_AUTO_TEST_CASE(aggregates_and_enums_are_stored_by_name) {
  using namespace plain;
  laws(gen::any<Branch<Handle>>(), anything);
  laws(gen::any<Level>(), [](Level level) { return level == low || level == high; }, {2});
  check_form(Branch<bool>{true, {{false, {}, high}}, Leaf{low, {1, 2}}},
             R"({"value":true,"branches":[{"value":false,"branches":[],"tip":{"Level":"high"}}],)"
             R"("tip":{"Leaf":{"level":"low","code":[1,2]}}})");
  BOOST_TEST(minima(gen::any<Handle>(), [](Handle handle) { return handle > Handle{2000}; }) == "2001");
  BOOST_TEST(stored_form(load(gen::any<std::variant<int, Level>>(), R"({"enum": 900})").value) ==
             R"({"Level":"high"})");
  struct Mixed {
    Level level;
    Secret secret;
  };
  BOOST_TEST(coppice::detail::show(Mixed{low, Secret(4)}) == R"({"level": "low", "secret": Secret 4})");
}

BOOST_AUTO_TEST_CASE(a_record_of_some_members_keeps_the_other_defaults) {
  const auto settings = gen::record<plain::Settings>(gen::field(&plain::Settings::port, gen::integer(1, 99)));
  laws(settings, [](const plain::Settings& value) { return value.retries == 3 && value.port < 100; });
  BOOST_TEST(simplest_form(settings) == R"({"retries":3,"port":1})");
  BOOST_TEST(load(settings, R"({"$tree": [7]})").value.port == 7);
  BOOST_CHECK(load(settings, R"({"retries": 4, "port": 7})").fit == Fit::excluded);
}

BOOST_AUTO_TEST_CASE(views_outlive_their_generators_values) {
  const auto text = gen::string_of("x", 0, 64);
  const auto sevens = gen::vector(gen::just(7));
  const auto is_sound = [](const plain::View& view) {
    const std::vector<std::string> reuse(8, std::string(view.name.size(), 'y'));
    return view.name.find_first_not_of('x') == std::string_view::npos &&
           std::ranges::all_of(view.numbers, [](int number) { return number == 7; });
  };
  laws(gen::construct<plain::View>(text, sevens), is_sound);
  laws(gen::record<plain::View>(gen::field(&plain::View::name, text),
                                gen::field(&plain::View::numbers, sevens)),
       is_sound);
  laws(gen::map(text, [](const std::string& name) { return plain::View{name, {}}; }), is_sound, {10});
  laws(
      gen::any<
          std::tuple<plain::View, std::span<const std::string>, std::span<std::byte>, std::u16string_view>>(),
      anything);
}

BOOST_AUTO_TEST_CASE(standard_types_are_exact_and_readable) {
  using namespace std::chrono;
  using Limits = std::numeric_limits<long double>;
  laws(
      gen::any<std::tuple<std::filesystem::path, system_clock::time_point, steady_clock::time_point, sys_days,
                          long double, std::complex<float>, std::wstring, std::u8string, std::u16string>>(),
      anything);
  check_form(std::filesystem::path("a/../b"), R"("a/../b")");
  check_form(std::complex(1.5, -2.0), R"({"real":1.5,"imag":-2.0})");
  check_form(sys_days(2024y / 2 / 29) + 12h + 5ms, R"("2024-02-29T12:00:00.005Z")");
  check_form(sys_time<nanoseconds>(-1ns), R"("1969-12-31T23:59:59.999999999Z")");
  check_form(sys_seconds(1'000'000'000'000s), "1000000000000");
  check_form(0.1L, "0.1");
  check_form(-0.0L, "-0.0");
  check_form(1e4000L, R"("1e+4000")");
  check_form(-Limits::infinity(), R"("-inf")");
  for (const long double value :
       {1 + Limits::epsilon(), Limits::max(), Limits::min(), Limits::denorm_min(), 1.0L / 3})
    BOOST_CHECK(load(gen::any<long double>(), stored_form(value)).value == value);
  check_form(std::u16string(u"a\U0001F600"), "\"a\xf0\x9f\x98\x80\"");
  check_form(std::u16string(1, 0xd800), "[55296]");
  check_form(std::wstring(L"\u00e9"), "\"\xc3\xa9\"");
  BOOST_TEST(minima(gen::any<std::u32string>(), [](const std::u32string& text) { return text.size() > 1; }) ==
             R"("aa")");
  CHECK_ERROR(load(gen::any<sys_seconds>(), R"("2023-02-29T00:00:00Z")"), "is no time of its type");
  CHECK_ERROR(load(gen::any<sys_seconds>(), R"("2023-02-28T00:00:00.5Z")"), "is no time of its type");
}

BOOST_AUTO_TEST_CASE(a_char_loads_whichever_sign_it_was_stored_with) {
  using namespace coppice::detail;
  for (const bool is_signed : {true, false}) {
    Spec& letter = *new_type_spec();
    define_integer(letter, 8, is_signed, is_signed ? -std::uint64_t{128} : 0, is_signed ? 127 : 255);
    set_style(letter, Style::character);
    const std::uint64_t bits = is_signed ? -std::uint64_t{23} : 233;
    const ScratchScope scratch;
    Reading reading;
    for (const std::int64_t stored : {-23, 233}) {
      BOOST_TEST(read_value_json(letter, stored, "x", reading).bits == bits);
      BOOST_TEST(conform(scalar_node(static_cast<std::uint64_t>(stored)), shape_of(letter)).bits == bits);
    }
    BOOST_TEST(write_value_json(letter, scalar_node(bits)).compact() == "-23");
    CHECK_ERROR(read_value_json(letter, 256, "x", reading), "does not fit");
  }
}

BOOST_AUTO_TEST_SUITE_END()
