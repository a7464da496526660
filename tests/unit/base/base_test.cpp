// JSON, text, units, files and example files.
#include <unistd.h>

#include <bit>
#include <boost/test/unit_test.hpp>
#include <clocale>
#include <cmath>
#include <cstdlib>
#include <random>

#include "base/error.hpp"
#include "base/example.hpp"
#include "base/failure_id.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "support/check_error.hpp"
#include "support/support.hpp"

using namespace coppice::detail;
using namespace std::string_literals;
using coppice::test::ScratchDir;

namespace {

boost::test_tools::assertion_result has_locale_sources(boost::unit_test::test_unit_id /*test*/) {
  boost::test_tools::assertion_result result(access("/usr/share/i18n/locales/de_DE", R_OK) == 0);
  result.message() << "the locales package is not installed";
  return result;
}

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

}  // namespace

BOOST_AUTO_TEST_CASE(json_keeps_key_order_and_number_spelling) {
  const std::string text =
      R"({"z":[-0,-0.0,1e400,1E-400,0.10,123456789012345678901234567890],"a":{"":null,"t":true},"e":[]})";
  BOOST_TEST(Json::parse(text).compact() == text);
  BOOST_TEST(Json::parse("18446744073709551615").as_uint() == UINT64_MAX);
  BOOST_TEST(Json::parse("-9223372036854775808").as_int() == INT64_MIN);
  CHECK_ERROR(Json::parse("9223372036854775808").as_int(), "64-bit integer");
  CHECK_ERROR(Json::parse("1e400").as_double(), "fits a double");
  CHECK_ERROR(Json("1").as_int(), "expected a number, found a string");
}

BOOST_AUTO_TEST_CASE(doubles_round_trip_to_the_bit) {
  std::mt19937_64 random(1);
  std::vector<std::uint64_t> patterns{0, 1, std::uint64_t{1} << 63, 0x7FEFFFFFFFFFFFFF};
  while (patterns.size() < 5000) patterns.push_back(random());
  for (const std::uint64_t bits : patterns) {
    const auto value = std::bit_cast<double>(bits);
    const Json read = Json::parse(Json(value).compact());
    BOOST_REQUIRE(std::isfinite(value) ? std::bit_cast<std::uint64_t>(read.as_double()) == bits
                                       : read.is_null());
  }
}

BOOST_AUTO_TEST_CASE(a_decimal_comma_changes_nothing, *boost::unit_test::precondition(has_locale_sources)) {
  const ScratchDir scratch;
  coppice::test::run_ok({"localedef", "-i", "de_DE", "-f", "ISO-8859-1", scratch.path("comma")});
  setenv("LOCPATH", scratch.path().c_str(), 1);
  BOOST_REQUIRE(std::setlocale(LC_NUMERIC, "comma") != nullptr);
  BOOST_TEST(std::localeconv()->decimal_point == ","s);
  BOOST_TEST(Json::parse("[1.5,2]").push(0.25).compact() == "[1.5,2,0.25]");
  BOOST_TEST(Json::parse("1.5").as_double() == 1.5);
  BOOST_TEST(format_duration(parse_duration("1.5s", "test")) == "1.5s");
  BOOST_TEST(std::setlocale(LC_NUMERIC, "C") != nullptr);
  unsetenv("LOCPATH");
}

BOOST_AUTO_TEST_CASE(json_errors_give_the_place) {
  CHECK_ERROR(Json::parse("{\"a\": 1,\n \"a\": 2}"), "line 2, column 4: duplicate key \"a\"");
  CHECK_ERROR(Json::parse("[1,\n2,]"), "line 2, column 3");
  CHECK_ERROR(Json::parse("[ping]"), "need double quotes");
  CHECK_ERROR(Json::parse("[1, 2"), "cut off");
  CHECK_ERROR(Json::parse("[]\0[]"s), "NUL");
  CHECK_ERROR(Json::parse("\"\xFF\""), "UTF-8");
  CHECK_ERROR(Json::parse("1e99999"), "overflow");
}

BOOST_AUTO_TEST_CASE(json_limits_are_exact) {
  const auto nested = [](std::size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); };
  const Json deepest = Json::parse(nested(Json::max_depth));
  BOOST_CHECK(Json::parse(deepest.pretty()) == deepest);
  CHECK_ERROR(Json::parse(nested(Json::max_depth + 1)), "nested more than 2,000 deep");
  CHECK_ERROR(Json::parse(std::string(2 << 20, '\n') + "x"), "a megabyte of blank space");
  const Json long_text = Json::array({std::string(2 << 20, 'x'), 1});
  BOOST_CHECK(Json::parse(long_text.pretty()) == long_text);
  std::string many = "[";
  while (many.size() < 2 * Json::max_values) many += "0,";
  CHECK_ERROR(Json::parse(many + "0]"), "more than 2,000,000 values");
}

BOOST_AUTO_TEST_CASE(printed_json_is_safe_in_a_log) {
  const Json hostile("\0\x1B\x7F\u009B\"\\é\n::error::##[group]<CTestMeasurement##teamcity[\u202E\u202C"s);
  BOOST_CHECK(Json::parse(hostile.compact()) == hostile);
  BOOST_TEST(printable(hostile.pretty()) == hostile.pretty());
  BOOST_TEST(Json("a\xFFz").compact() == "\"a\uFFFDz\"");
}

BOOST_AUTO_TEST_CASE(pretty_json_fills_but_does_not_pass_the_margin) {
  BOOST_TEST(Json::parse(R"({"a":[1,2],"b":{}})").pretty() == R"({"a": [1, 2], "b": {}})");
  Json numbers = Json::array();
  for (int n = 0; n < 200; ++n) numbers.push(n);
  const Json value = Json::object({{"numbers", numbers}, {"short", Json::array({1, "x"})}});
  const std::string text = value.pretty();
  BOOST_CHECK(Json::parse(text) == value);
  BOOST_TEST(lines_of(text).size() == 15U);
  for (const std::string_view line : lines_of(text)) BOOST_TEST(line.size() <= 100U);
}

BOOST_AUTO_TEST_CASE(a_value_can_be_replaced_by_a_part_of_itself) {
  Json value = Json::parse(R"({"a":{"b":[1]}})");
  value = value.at("a");
  BOOST_TEST(value.compact() == R"({"b":[1]})");
}

BOOST_AUTO_TEST_CASE(text_helpers) {
  BOOST_TEST(plural(2048, "input") == "2,048 inputs");
  BOOST_TEST(plural(2, "property") == "2 properties");
  BOOST_TEST(plural(1, "entry") == "1 entry");
  BOOST_TEST(join({abbreviated(950), abbreviated(12345), abbreviated(999999)}, " ") == "950 12.3k 1M");
  BOOST_TEST(indent("a\nb", "> ") == "> a\n> b");
  BOOST_TEST(join(nearest_names("elcted", {"commit", "selected", "Elected"}), ",") == "Elected,selected");
  BOOST_TEST(from_hex(to_hex("\0\xFF"s)).value() == "\0\xFF"s);
  BOOST_TEST(!from_hex("0g"));
  BOOST_TEST(printable("##teamcity[a] ## b[ \u2066c\u2069") ==
             R"(\x23#teamcity[a] ## b[ \xe2\x81\xa6c\xe2\x81\xa9)");
  BOOST_TEST(printable("a::b\n  ::error\r\xFF##[x]") == "a::b\n  \\x3a:error\\x0d\\xff\\x23#[x]");
}

BOOST_AUTO_TEST_CASE(utf8_is_exactly_the_scalar_values) {
  for (char32_t code_point = 0; code_point <= 0x110000; ++code_point) {
    std::string text;
    append_utf8(text, code_point);
    const bool is_scalar = code_point < 0xD800 || (code_point > 0xDFFF && code_point <= 0x10FFFF);
    if (is_utf8(text) != is_scalar) BOOST_FAIL("code point " << static_cast<unsigned>(code_point));
  }
  for (const char* bad : {"\xC0\x80", "\xE0\x80\x80", "\xE2\x82", "\x80"}) BOOST_TEST(!is_utf8(bad));
}

BOOST_AUTO_TEST_CASE(a_shell_reads_a_quoted_word_back) {
  for (const std::string word : {"", "plain", "a b", "it's $HOME; `x` \\ \"*\"\n~"}) {
    BOOST_TEST(coppice::test::run_ok({"sh", "-c", "printf [%s] " + shell_quoted(word)}) == "[" + word + "]");
  }
}

BOOST_AUTO_TEST_CASE(durations_and_sizes) {
  for (const char* text : {"0s", "12ms", "1.5s", "2m10s", "5m", "1h30m"}) {
    BOOST_TEST(format_duration(parse_duration(text, "test")) == text);
  }
  BOOST_TEST(parse_duration(" 2.5 ", "test").count() == 2.5);
  for (const char* bad : {"", "s", "-1", "1x", "1m30", "1s1h", "1..2s", "nan", "1e3", "1,5s"}) {
    CHECK_ERROR(parse_duration(bad, "--budget"), "--budget: \""s + bad + "\" is not a duration");
  }
  CHECK_ERROR(parse_duration("99999999999h", "test"), "too long");
  BOOST_TEST(parse_size("2GiB", "test") == std::uint64_t{2} << 30);
  BOOST_TEST(parse_size("4096", "test") == 4096U);
  BOOST_TEST(format_size(parse_size("512mb", "test")) == "512M");
  for (const char* bad : {"", "G", "-1", "2X", "2GG"}) CHECK_ERROR(parse_size(bad, "test"), "not a size");
  CHECK_ERROR(parse_size("99999999999T", "test"), "too large");
}

BOOST_AUTO_TEST_CASE(hashes_are_xxh3_and_tell_their_parts_apart) {
  BOOST_TEST(content_hash("") == "99aa06d3014798d86001c324468d497f");
  BOOST_TEST(failure_hash("ab", "c", 1) != failure_hash("a", "bc", 1));
  BOOST_TEST(failure_hash("a", "b", Json::parse("[ 1 ]")) == failure_hash("a", "b", Json::array({1})));
}

BOOST_AUTO_TEST_CASE(an_id_hashes_a_canonical_form_of_the_value) {
  const Json typed = Json::parse(R"({"z": [1.5, null, {}], "a": {"y": true, "x": "\u0041\n\"##[\u00e9"}})");
  const std::string canonical = R"({"a":{"x":"A\u000a\"##[é","y":true},"z":[1.5,null,{}]})";
  BOOST_TEST(failure_hash("t", "p", typed) == content_hash(std::string("t\0p\0", 4) + canonical));
  BOOST_TEST(failure_hash("t", "p", "\xff") == failure_hash("t", "p", Json::parse(Json("\xff").compact())));
}

BOOST_AUTO_TEST_CASE(atomic_writes_leave_nothing_else_behind) {
  const ScratchDir scratch;
  const std::string path = scratch.path("a/b/file");
  BOOST_TEST(create_file_atomically(path, "one"));
  BOOST_TEST(!create_file_atomically(path, "two"));
  BOOST_TEST(read_file(path, 3) == "one");
  write_file_atomically(path, "three");
  CHECK_ERROR(read_file(path, 4), "larger than 4B");
  CHECK_ERROR(write_file_atomically(scratch.path("a/b"), "x"), "cannot write");
  CHECK_ERROR(read_file(scratch.path("a"), 1 << 20), "Is a directory");
  BOOST_TEST(coppice::test::run_ok({"find", "a", "-type", "f"}, {.cwd = scratch.path()}) == "a/b/file\n");
}

BOOST_AUTO_TEST_CASE(examples_load_however_they_were_saved) {
  const std::string clean = R"({"format":1,"input":{"s":"é😀"},"trace":["a"]})";
  const std::u32string widest =
      U"\uFEFF"
      UR"({"input":{"s":"é😀"},"trace":["a"]})";
  const std::u16string wide = uR"({"input":{"s":"é😀"},"trace":["a"]})";
  for (
      const std::string& bytes :
      {"\xEF\xBB\xBF" + clean, utf16(u"\uFEFF" + wide, false), utf16(u"\uFEFF" + wide, true),
       std::string(reinterpret_cast<const char*>(widest.data()), 4 * widest.size()),
       "/*\r\n=======\r\n*/{\"format\": \"1\", // why\r\n\"trace\":[\"a\"],\"input\":{\"s\":\"é😀\"}}\r\n"s}) {
    BOOST_TEST(parse_example(bytes, "file").to_json().compact() == clean);
  }
}

BOOST_AUTO_TEST_CASE(wrong_examples_name_the_file_the_place_and_the_reason) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {" \n", "the file is empty"},
      {"{\"input\": {", "line 1, column 12: the text ends too early"},
      {"{\n<<<<<<< HEAD\n}", "line 2: a merge-conflict marker"},
      {R"({"input":{},"input":{}})", "line 1, column 19: duplicate key"},
      {R"({"inputs":{}})", R"(at "inputs": unknown key; did you mean "input"?)"},
      {R"({"new":1,"format":2})", R"(at "format": this Coppice reads format 1, not 2; upgrade)"},
      {R"({"input":[]})", R"(at "input": expected an object)"},
      {R"({"trace":[1]})", R"(at "trace": expected a string)"},
      {R"({"input":{},"known":true})", R"(at "known": expected the reason)"},
      {R"({"note":"x"})", "the example has neither"},
      {"[]", "expected an object"},
      {utf16(u"{}", false), "line 1, column 2: a NUL byte; save it as UTF-8"},
      {utf16(u"\uFEFF{}", false) + "x", "byte 6: the UTF-16 text is damaged"}};
  for (const auto& test : cases) CHECK_ERROR(parse_example(test.first, "a.json"), "a.json: " + test.second);
}

BOOST_AUTO_TEST_CASE(huge_examples_are_refused) {
  const ScratchDir scratch;
  const std::string path = scratch.write("a.json", R"({"input":{"x":)" + std::string(2'000'000, '['));
  CHECK_ERROR(read_example(path), "nested more than");
  BOOST_REQUIRE(truncate(path.c_str(), 1 << 30) == 0);
  CHECK_ERROR(read_example(path), "larger than 32M");
}

BOOST_AUTO_TEST_CASE(example_folders_are_listed) {
  const ScratchDir scratch;
  for (const char* name : {"b.json", "a.JSON", "c", "d.json.txt", "old/e.json", ".#a.json", "README",
                           "readme.md", "b.json~", "b.json.orig", "#b.json#", "Thumbs.db"})
    scratch.write(concat("t/p/", name), "");
  std::vector<std::string> paths;
  for (const char* name : {"a.JSON", "b.json", "c", "d.json.txt", "old/e.json"})
    paths.push_back(scratch.path(concat("t/p/", name)));
  BOOST_CHECK(example_paths(scratch.path(), "t", "p") == paths);
  BOOST_TEST(example_paths(scratch.path(), "t", "none").empty());
}
