// Patterns and grammars, against engines and parsers that share nothing with them.
#include <regex>

#include "base/text.hpp"
#include "generators/laws.hpp"
#include "support/check_error.hpp"

namespace {

// The JSON that the engine's own reader takes: no key twice, and no half of a surrogate pair.
constexpr const char* documents = R"abnf(
   document = gap item gap
   item     = %s"null" / %s"true" / %s"false" / amount / quoted / list / entry
   list     = "[" gap [item *(gap "," gap item)] gap "]"

Someone                      Standards Track                    [Page 5]

RFC 9999                          Documents                December 2030

   entry    = "{" [quoted gap ":" gap item] "}"   ; one member at most
   amount   = ["-"] ("0" / %x31-39 *8DIGIT) ["." 1*DIGIT]

              ["e" ["+" / "-"] DIGIT]
   quoted   = DQUOTE *letter DQUOTE
   letter   = %x20-21 / %x23-5B / %x5D-10FFFF
   letter   =/ "\" (DQUOTE / "\" / %x6E / %x75.30.30 2HEXDIG)
   gap      = *(WSP / LF) 0<anything at all>
)abnf";

bool is_json(const std::string& text) {
  return coppice::test::error_message_of([&] { coppice::detail::Json::parse(text); }) ==
         "(nothing was thrown)";
}

bool is_in(const Gen<std::string>& language, const std::string& text) {
  return load(language, coppice::detail::Json(text).compact()).fit == coppice::detail::Fit::exact;
}

auto holding(const char* part) {
  return [=](const std::string& text) { return text.find(part) != std::string::npos; };
}

}  // namespace

BOOST_AUTO_TEST_SUITE(grammars)

BOOST_AUTO_TEST_CASE(the_standard_library_accepts_each_value_of_a_pattern) {
  const std::string patterns =
      coppice::test::read_file(coppice::test::source_dir() + "/tests/generators/patterns.txt");
  BOOST_TEST(coppice::detail::lines_of(patterns).size() > 100U);
  for (const std::string_view pattern : coppice::detail::lines_of(patterns)) {
    BOOST_TEST_INFO_SCOPE(pattern);
    const std::regex engine{std::string(pattern)};
    laws(gen::matching(pattern), [&](const std::string& text) { return std::regex_match(text, engine); },
         {2});
  }
}

BOOST_AUTO_TEST_CASE(flags_and_other_alphabets) {
  BOOST_TEST(is_in(gen::matching("(?i)ab(?-i:c)"), "aBc"));
  BOOST_TEST(!is_in(gen::matching("(?i)ab(?-i:c)"), "aBC"));
  BOOST_TEST(!is_in(gen::matching("(?i)[^a]"), "A"));
  BOOST_TEST(is_in(gen::matching("(?xs) (?P<n> a ) . # comment"), "a\n"));
  BOOST_TEST(is_in(gen::matching("[\\s\\S]"), "\x1c"));
  BOOST_TEST(is_in(gen::matching("(?u).{2}"), "\xc3\xa9\xf0\x9f\x98\x80"));
  laws(gen::matching("(?u)[^a]+\xc3\xa9"), coppice::detail::is_utf8);
  BOOST_TEST(simplest_form(gen::matching("[\\x80-\\xff]")) == R"({"hex":"80"})");
  BOOST_TEST(simplest_form(gen::matching("[\\u0391-\\u03c9]")) == "\"\xce\x91\"");
}

BOOST_AUTO_TEST_CASE(a_grammar_loads_as_an_rfc_prints_it) {
  const auto language = gen::abnf(documents, "Document");
  laws(language, is_json, {200});
  BOOST_TEST(is_in(language, " [1.5E+3, {\"\xc3\xa9\\u00aF\": null}]\n"));
  BOOST_TEST(!is_in(language, "[NULL]"));
  BOOST_TEST(!is_in(language, "[1,]"));
  BOOST_TEST(is_in(gen::abnf("a = \"get\" CRLF\r\n", "a"), "GeT\r\n"));
  BOOST_TEST(is_in(gen::abnf("a = char\nchar = %b1111000", "a"), "x"));
  BOOST_TEST(simplest_form(gen::abnf("a = %xFF", "a")) == R"({"hex":"ff"})");
}

BOOST_AUTO_TEST_CASE(shrinking_stays_in_the_language_and_ends_at_one_text) {
  const auto language = gen::abnf(documents, "document");
  BOOST_TEST(minima(language, anything) == R"("0")");
  BOOST_TEST(minima(language, holding("[[")) == R"("[[]]")");
  BOOST_TEST(minima(language, holding("true")) == R"("true")");
  const auto addresses = gen::matching("[a-z]+@([a-z]+\\.)+(com|org|io)");
  BOOST_TEST(minima(addresses, anything) == R"("a@a.io")");
  BOOST_TEST(minima(addresses, holding(".org")) == R"("a@a.org")");
  const auto sums = gen::abnf("e = e \"+\" e / e \"*\" e / \"(\" e \")\" / 1*DIGIT", "e");
  BOOST_TEST(minima(sums, holding("*(")) == R"x("0*(0)")x");
}

BOOST_AUTO_TEST_CASE(hard_grammars_take_bounded_work) {
  for (const char* grammar :
       {"a = a \"x\" / \"y\"", "a = \"x\" a / \"\"", "a = a a a / a a / %x78 / a", "a = *(*(*[a %x78]))",
        "a = b %x78 / %x79\nb = [%x7A] a", "a = 2*70[%x78 %x79] 100*200(%x78 / \"\")"}) {
    BOOST_TEST_INFO_SCOPE(grammar);
    laws(gen::abnf(grammar, "a"), anything, {5, false});
  }
  std::string chain;
  std::string doubling;
  for (int i = 0; i < 2000; ++i) {
    chain += coppice::detail::concat('r', i, " = \"(\" r", i + 1, " \")\"\n");
    if (i < 60) doubling += coppice::detail::concat('r', i, " = r", i + 1, " r", i + 1, '\n');
  }
  BOOST_TEST(simplest_form(gen::abnf(chain + "r2000 = \"\"", "r0")).size() == 4002U);
  CHECK_ERROR(gen::abnf(doubling + "r60 = \"x\"", "r0"), "too long to generate");
  laws(gen::abnf("top = \"y\" / 1*r50\n" + doubling + "r60 = [DIGIT]", "top"), anything, {5, false});
  BOOST_CHECK(load(gen::abnf("a = a a / %x78", "a"), '"' + std::string(5000, 'x') + '"').fit ==
              coppice::detail::Fit::partial);
}

BOOST_AUTO_TEST_CASE(a_mistake_is_told_with_its_place) {
  CHECK_ERROR(gen::matching("ab(c"), "column 3: this group has no )\n  ab(c\n    ^");
  const std::pair<const char*, const char*> patterns[] = {
      {"a)", "column 2: this ) closes"},     {"[a", "column 1: this class"},
      {"[z-a]", "column 2: this range"},     {"a{3,2}", "column 2: the least"},
      {"a**", "column 3: there is nothing"}, {"a\\", "column 2: the pattern ends"},
      {"(a)\\1", "column 4: a back-ref"},    {"(?=a)a", "column 1: a look-around"},
      {"a^b", "column 2: an anchor"},        {"(a$)+", "column 3: an anchor"},
      {"\\q", "column 1: this escape"},      {"a\\bc", "no text can be made"},
      {"[^\\s\\S]", "no text can be made"},  {"a{9999999}", "at most 1,000,000"}};
  for (const auto& mistake : patterns) CHECK_ERROR(gen::matching(mistake.first), mistake.second);
  CHECK_ERROR(gen::matching(std::string(100'000, '(')), "nested too deeply");

  const std::pair<const char*, const char*> grammars[] = {
      {"a = \"x\"\n  / numbr\nnumber = DIGIT",
       "line 2, column 5: no rule is named \"numbr\"; did you mean number?"},
      {"a = (\"x\"\nb = a", "line 1, column 5: this group has no )"},
      {"a = \"x", "column 5: this string"},
      {"a = \"x\" | \"y\"", "column 9: ABNF separates"},
      {"a = \"x\" /", "expected an element"},
      {"a = %x39-30", "column 5: this range"},
      {"a = <some words>", "column 5: prose"},
      {"a = \"x\"\nA = \"y\"", "line 2, column 1: A is defined twice"},
      {"b = \"x\"\na = \"(\" a \")\"", "line 2, column 1: no text can be made"},
      {"b = \"x\"", "no rule is named \"a\""}};
  for (const auto& mistake : grammars) CHECK_ERROR(gen::abnf(mistake.first, "a"), mistake.second);
}

BOOST_AUTO_TEST_SUITE_END()
