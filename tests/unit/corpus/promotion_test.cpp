// Promotion into a folder of examples, and from logs.
#include "corpus/promotion.hpp"

#include "base/text.hpp"
#include "support/check_error.hpp"

using namespace coppice::detail;
using coppice::test::ScratchDir;
using Effect = Promotion::Effect;

namespace {

Example example_with(const std::string& text) {
  Example example;
  example.target = "codec";
  example.property = "roundtrip";
  example.input = Json::object({{"text", text}, {"level", 3}});
  return example;
}

const Example long_example = example_with("} \" { 12:34:56 \\" + std::string(100, 'x'));

}  // namespace

BOOST_AUTO_TEST_SUITE(promotion)

BOOST_AUTO_TEST_CASE(an_input_is_written_once_and_never_overwritten) {
  const ScratchDir root;
  const Promotion first = promote_example(root.path(), example_with("a"), "empty part.json");
  BOOST_CHECK(first.effect == Effect::written && first.path == root.path("codec/roundtrip/empty part.json"));
  const Promotion again = promote_example(root.path(), example_with("a"));
  BOOST_CHECK(again.effect == Effect::unchanged && again.path == first.path);
  CHECK_ERROR(promote_example(root.path(), example_with("b"), "empty part"), "a different example");
  BOOST_TEST(coppice::test::read_file(first.path) ==
             "{\"format\": 1, \"input\": {\"text\": \"a\", \"level\": 3}}\n");

  root.write("codec/roundtrip/broken.json", "{");
  CHECK_ERROR(promote_example(root.path(), example_with("b"), "broken"), "a different example");
  BOOST_CHECK(promote_example(root.path(), example_with("b")).effect == Effect::written);
}

BOOST_AUTO_TEST_CASE(an_earlier_example_gains_a_trace_and_a_reason) {
  const ScratchDir root;
  const std::string path =
      root.write("codec/roundtrip/a.json", R"({"note": "a/b", "input": {"level": 3, "text": "a"}})");
  Example example = example_with("a");
  example.trace = {"elected"};
  example.known = "upstream bug";
  BOOST_CHECK(promote_example(root.path(), example).effect == Effect::amended);
  example.trace = {"other"};
  BOOST_CHECK(promote_example(root.path(), example).effect == Effect::unchanged);
  const Example amended = read_example(path);
  BOOST_CHECK(amended.note == "a/b" && amended.known == "upstream bug" && amended.trace.at(0) == "elected");

  root.write("codec/roundtrip/a.json", R"({"input": {"level": 3, "text": "a"}} // mine)");
  CHECK_ERROR(promote_example(root.path(), example), R"(add "trace": ["other"])");
}

BOOST_AUTO_TEST_CASE(no_name_leaves_the_folder) {
  const ScratchDir scratch;
  const std::string root = scratch.path("a/regressions");
  for (const std::string& name : std::vector<std::string>{
           "..", "../x", "a/b", "a\\b", ".hidden", "a\nb", {"a\0b", 3}, std::string(300, 'x')}) {
    CHECK_ERROR(promote_example(root, example_with("a"), name), "cannot be a file name");
    for (std::string Example::*field : {&Example::target, &Example::property}) {
      Example example = example_with("a");
      example.*field = name;
      CHECK_ERROR(promote_example(root, example), "cannot be a file name");
    }
  }
  BOOST_TEST(!scratch.exists("a"));
}

BOOST_AUTO_TEST_CASE(examples_are_found_under_any_prefix) {
  const std::string log =
      concat("FAILED: { stray \"\n{\"format\": \"png\"}\n", long_example.to_json().pretty(),
             "\nagain: ", example_with("short").to_json().pretty(), "\n");
  for (const char* prefix :
       {"", "    ", "12: ", "2026-01-02T03:04:05.678Z 3:   ", "[03:04:05] ", "#12 3.456 ", "web-1  | ", "> ",
        "test\tRun ctest\t2026-01-02T03:04:05.6Z ", "2026-01-02T03:04:05.6Z 01O 7: ", "\x1B[0K\x1B[31;1m",
        "Jan 02 03:04:05 host job[77]: ", "[03:04:05] :\t [Step 1/2] ", "{\"job\": 1} "}) {
    const std::vector<Example> found = examples_in_log(indent(log + log, prefix));
    BOOST_REQUIRE_MESSAGE(found.size() == 2, prefix);
    BOOST_CHECK(found[0].to_json() == long_example.to_json());
  }
}

BOOST_AUTO_TEST_CASE(a_prefix_may_change_and_a_line_may_be_continued) {
  Example example = long_example;
  example.input->set("numbers", Json::array(std::vector<Json>(100, 7)));
  example.input->set("lookalike", Json::object({{"target", 1}, {"property", 2}}));
  const std::string text = example.to_json().pretty();
  std::string docker, numbered, gitlab;
  int n = 97;
  for (const std::string_view line : lines_of(text)) {
    ++n;
    docker += concat("#12 ", n / 10, '.', n % 10, " 3: ", line, "\n#13 1.0 3: }\n#12 1.0 4: {\n");
    numbered += concat(n < 100 ? " " : "", n, '\t', line, '\n');
    const std::string time = concat("2026-01-02T03:04:05.", n, "Z ");
    gitlab += concat(time, "01O ", line.substr(0, line.size() / 2), '\n', time, "01E noise\n", time, "01O+",
                     line.substr(line.size() / 2), '\n');
  }
  for (const std::string& log : {docker, numbered, gitlab}) {
    const std::vector<Example> found = examples_in_log(log);
    BOOST_TEST((found.size() == 1 && found[0].input == example.input), log);
  }
}

BOOST_AUTO_TEST_CASE(a_failure_that_is_told_of_but_not_recovered_is_an_error) {
  const std::string other = example_with("short").to_json().pretty() + '\n';
  CHECK_ERROR(examples_in_log(other + "FAILED a.b (check): failure 0123456789\n"), "0123456789 was altered");
  CHECK_ERROR(examples_in_log(other + "}\nPromote: coppice promote 0123456789\n"), "0123456789 was altered");
  CHECK_ERROR(examples_in_log(other + "1: a.b FAILED (crash)\n"), "a.b was altered");
  BOOST_TEST(examples_in_log("codec.roundtrip FAILED (check)\nFAILED (failures=1)\n" + other).size() == 1U);
}

BOOST_AUTO_TEST_CASE(xml_escapes_are_undone_only_in_xml) {
  const auto text_in = [](const std::string& before, const std::string& text, const std::string& after) {
    const std::string log =
        before + R"({"target": "t", "property": "p", "input": {"s": ")" + text + "\"}}" + after;
    return examples_in_log(log).at(0).input->at("s").text();
  };
  BOOST_TEST(text_in("<system-out>", "&amp;lt; &#60;&#xE9;", "</system-out>") == "&lt; <\u00e9");
  BOOST_TEST(text_in("<testsuite><![CDATA[", "&amp; ]]]]><![CDATA[>", "]]></testsuite>") == "&amp; ]]>");
  CHECK_ERROR(text_in("<testsuite>", "a", ""), "XML is damaged or cut off");
  BOOST_TEST(text_in("1: <testsuite>", "&amp;", "") == "&amp;");
}

BOOST_AUTO_TEST_CASE(interleaved_tests_are_told_apart_and_a_cut_log_is_refused) {
  const std::string text = long_example.to_json().pretty();
  std::string log;
  for (const std::string_view line : lines_of(text))
    log += concat("1: ", line, "\r\n2: noise {\r\n Start 3: x\r\n");
  BOOST_CHECK(examples_in_log(log).at(0).input == long_example.input);
  CHECK_ERROR(examples_in_log(text.substr(0, text.size() - 2)), "cut off");
  BOOST_TEST(examples_in_log("all passed").empty());
}

BOOST_AUTO_TEST_SUITE_END()
