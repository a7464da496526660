// What is read from the text of a source: the names of its branches, and what a change does to it.
#include <array>
#include <boost/test/unit_test.hpp>
#include <random>

#include "base/text.hpp"
#include "runner/source/outcomes.hpp"
#include "runner/source/parsed_source.hpp"
#include "runner/source/uses.hpp"
#include "support/support.hpp"

using namespace coppice::detail;

namespace {

std::string names_in(const std::string& text) {
  std::string names;
  for (const BranchOutcome& outcome : outcomes_in(ParsedSource(text).definitions))
    names += outcome.name + '\n';
  return names;
}

// Of the outcome that holds `mark`, in a text of one line.
std::string name_at(const std::string& text, const char* mark) {
  const std::vector<BranchOutcome> outcomes = outcomes_in(ParsedSource(text).definitions);
  const auto index = outcome_at(outcomes, {1, static_cast<int>(text.find(mark)) + 1});
  return index ? outcomes[*index].name : "none";
}

const std::string tangled = R"src(
namespace net {
template <class T, int N = (1 > 0)>
struct API(1) Reader : Base<T> {
  Reader() : size_{0}, data_(nullptr) { if (N) open(); }
  NODISCARD(1) bool operator()(int c) const { while (c-- > 0) step("} if (x) {", R"x(")x", '"'); }
  int get(int) { if (a) return 1'0; if (a) return 2; else return 3; }
  int get(char) { try { run([&] { for (auto& x : xs) use(x); }); } catch (const E& e) {} }
};
}
struct node* net::next(int c) {
#ifdef WIDE
  if (c >= 0x100 || -c > *p) {
#else
  if (c) {
#endif
    switch (c & 3) { case A::one: case 2: break; default: do { step(); } while (0); }
  }
}
)src";

struct Change {
  // Files that the base has are committed, and then all are written anew.
  Change(const std::map<std::string, std::string>& before, const std::map<std::string, std::string>& after) {
    for (const auto& [name, text] : before) dir.write(name, text);
    const std::string base = repo.commit("Start");
    for (const auto& [name, text] : after) text.empty() ? dir.remove(name) : void(dir.write(name, text));
    repository = Repository::discover(dir.path());
    const ChangedLines differing = repository.changed_lines(base);
    edits = find_edits(differing, repository.sources_at(base, differing));
  }

  static std::string listed(const ChangedLines& lines) {
    std::string text;
    for (const auto& [path, ranges] : lines) {
      text += path.substr(path.rfind('/') + 1);
      for (const auto [first, last] : ranges)
        text += concat(' ', first, last > first ? concat('-', last) : "");
      text += ';';
    }
    return text;
  }
  std::string lines() const { return listed(edits.lines); }
  std::string uses() const { return listed(uses_of(edits, repository)); }

  coppice::test::ScratchDir dir;
  coppice::test::GitRepo repo{dir.path()};
  Repository repository;
  Edits edits;
};

const std::string first_function =
    "int f(int a) {\n  if (a > 1) return 2;\n  a += 3;\n  a *= 4;\n  return a;\n}\n";
const std::string second_function = "int g(int b) {\n  while (b) --b;\n  return b;\n}\n";

std::string replaced(std::string text, const std::string& old_part, const std::string& new_part) {
  return text.replace(text.find(old_part), old_part.size(), new_part);
}

}  // namespace

BOOST_AUTO_TEST_CASE(outcomes_are_named_by_function_and_condition) {
  BOOST_TEST(names_in(tangled) == R"(Reader::Reader: if (N) is true
Reader::operator(): while (c-- > 0) runs
Reader::get(int): if (a) is true (1 of 2)
Reader::get(int): if (a) is false (1 of 2)
Reader::get(int): if (a) is true (2 of 2)
Reader::get(int): if (a) is false (2 of 2)
Reader::get(char): for (auto & x : xs) runs
Reader::get(char): catch (const E & e) runs
net::next: if (c >= 0x100 || -c > *p) is true
net::next: switch (c & 3) case A::one : case 2
net::next: switch (c & 3) default
)");
  BOOST_TEST(names_in("int f(){if(a<b&&c)x();}") ==
             names_in("int\r\nf ( ) // if (no)\r\n{ if (a < b /* or */ \\\r\n && c) { x(); } }"));
}

BOOST_AUTO_TEST_CASE(an_outcome_holds_only_code_that_needs_it) {
  const std::string text =
      "void f() { if (a) one(); two(); if (b) { three(); goto out; } four(); for (;; five()) { if (c) "
      "continue; "
      "six(); } seven(); out: eight(); }";
  BOOST_TEST(name_at(text, "one") == "f: if (a) is true");
  BOOST_TEST(name_at(text, "three") == "f: if (b) is true");
  BOOST_TEST(name_at(text, "six") == "f: if (c) is false");
  for (const char* mark : {"four", "five", "seven"}) BOOST_TEST(name_at(text, mark) == "f: if (b) is false");
  for (const char* mark : {"(a)", "two", "eight"}) BOOST_TEST(name_at(text, mark) == "none");
}

BOOST_AUTO_TEST_CASE(any_text_gives_outcomes_in_order) {
  std::mt19937 random(1);
  std::vector<std::string> texts{"void f() " + std::string(100'000, '{'), "R\"", "#else\n}", "'\\"};
  for (int count = 0; count < 3000; ++count) {
    std::string& text = texts.emplace_back(tangled);
    for (int cuts = 0; cuts < 4; ++cuts)
      text.replace(random() % text.size(), random() % 20,
                   tangled.substr(random() % tangled.size(), random() % 20));
  }
  for (const std::string& text : texts) {
    const std::vector<BranchOutcome> outcomes = outcomes_in(ParsedSource(text).definitions);
    const auto begin_of = [](const BranchOutcome& outcome) { return outcome.code.begin.line; };
    BOOST_TEST_REQUIRE(std::ranges::is_sorted(outcomes, {}, begin_of), text);
  }
}

BOOST_AUTO_TEST_CASE(layout_comments_and_moves_are_no_change) {
  const std::string both = first_function + second_function;
  BOOST_TEST(
      Change({{"a.c", both}}, {{"a.c", "// Why.\n" + replaced(both, "a += 3;\n  a", "a+=3; a")}}).lines() ==
      "");
  BOOST_TEST(Change({{"a.c", both}}, {{"a.c", second_function + first_function}}).lines() == "");
  BOOST_TEST(
      Change({{"a.c", both}}, {{"a.c", ""}, {"f.c", first_function}, {"g.c", second_function}}).lines() ==
      "");
  BOOST_TEST(
      Change({{"a.c", both}}, {{"a.c", second_function + replaced(first_function, "4", "5")}}).lines() ==
      "a.c 8;");
}

BOOST_AUTO_TEST_CASE(a_change_has_its_lines_and_its_new_outcomes) {
  const auto changed = [](const std::string& old_part, const std::string& new_part) {
    return Change({{"a.c", first_function}}, {{"a.c", replaced(first_function, old_part, new_part)}});
  };
  BOOST_TEST(changed("  a += 3;\n", "").lines() == "a.c 2-3;");
  BOOST_TEST(changed("a += 3;\n  a *= 4;", "a *= 4;\n  a += 3;").lines() != "");
  BOOST_TEST(changed("return 2", "return 7").edits.new_outcomes.empty());
  const Change bound = changed("a > 1", "a >= 1");
  BOOST_TEST_REQUIRE(bound.edits.new_outcomes.size() == 1U);
  BOOST_TEST((bound.edits.new_outcomes.begin()->second ==
              std::set<std::string>{"f: if (a >= 1) is false", "f: if (a >= 1) is true"}));
}

BOOST_AUTO_TEST_CASE(a_changed_name_counts_where_functions_use_it) {
  const std::string header =
      "#define SIZE 4\nenum Kind {\n  small = 1,\n  large = 2,\n};\n#define TWICE (2 * SIZE)\n";
  const std::string user =
      "static const int table[] = {\n  TWICE,\n  7,\n};\nint f() {\n  // SIZE\n  return table[0];\n}\n"
      "int g() {\n  use(small);\n  return large;\n}\n";
  const std::map<std::string, std::string> base{
      {"a.h", header}, {"a.c", user}, {"b.c", "int h(int table) { return table; }\n"}};
  BOOST_TEST(Change(base, {{"a.h", replaced(header, "4", "5")}}).uses() == "a.c 7;");
  BOOST_TEST(Change(base, {{"a.c", replaced(user, "7", "8")}}).uses() == "a.c 7;");
  BOOST_TEST(Change(base, {{"a.h", replaced(header, "= 2", "= 3")}}).uses() == "a.c 11;");
}

BOOST_AUTO_TEST_CASE(a_changed_condition_counts_through_the_code_under_it) {
  const std::string text =
      "#define FAST 0\n#if FAST\n" + first_function + "#else\nint f(int);\n#endif\n" + second_function;
  BOOST_TEST(Change({{"a.c", text}}, {{"a.c", replaced(text, "FAST 0", "FAST 1")}}).uses() == "a.c 2-11;");
  BOOST_TEST(Change({{"a.c", text}}, {{"a.c", replaced(text, "if FAST", "if !FAST")}}).uses() == "a.c 2-11;");
  const std::string checked = "void f() {\n#ifdef SAFE\n  check();\n#endif\n  run();\n}\n";
  BOOST_TEST(coppice::test::contains(Change({{"a.c", "#define SAFE\n" + checked}}, {{"a.c", checked}}).uses(),
                                     " 1-6"));
}

BOOST_AUTO_TEST_CASE(what_has_no_code_of_its_own_counts_through_its_users) {
  const std::string user = "int f() {\n  use(other);\n  return it;\n}\n";
  const std::vector<std::array<const char*, 3>> edits{
      {"const int one = 1, it = 2;", "2", "3"},
      {"const std::string it(\"a\");", "a\"", "b\""},
      {"int it(int most = 2);", "2", "3"},
      {"int (*const it[])(int) = {a};", "{a", "{b"},
      {"constexpr int twice(int n) { return 2 * n; }\nconstexpr int it = twice(1);", "2", "3"},
      {"static inline int it(void) { return 2; }", "2", "3"},
      {"enum {\n  zero,\n  it,\n  other = 7\n};", "  zero", "  none,\n  zero"},
      {"#define TWO 2\nenum {\n  other,\n  it = TWO\n};", "2", "3"},
      {"#if A\nconst int it = 1;\n#endif", "A", "B"},
      {"#define A 1\n#if A\n#define it 1\n#endif", "A 1", "A 0"},
      {"int a;\n#define A\n#ifdef A\n#define it 1\n#endif", "#define A\n", ""},
      {"void it(long n) { a(n); }\nvoid it(int n) { b(n); }", "\nvoid it(int n) { b(n); }", ""},
      {"struct B : A { void it() override { a(); } };", "void it() override { a(); }", ""}};
  for (const auto& [header, old_part, new_part] : edits) {
    const std::string uses =
        Change({{"a.h", header}, {"z.c", user}}, {{"a.h", replaced(header, old_part, new_part)}}).uses();
    BOOST_TEST(uses.ends_with("z.c 3;"), header << " gave " << uses);
  }
  BOOST_TEST(Change({{"t.inc", "1, 2\n"}, {"z.c", "int it[] = {\n#include \"./t.inc\"\n};\n" + user}},
                    {{"t.inc", "1, 3\n"}})
                 .uses() == "z.c 6;");
}

BOOST_AUTO_TEST_CASE(a_renamed_header_or_include_guard_changes_nothing_in_it) {
  const std::string guard = "#ifndef A_H\n#define A_H\n";
  const std::string header = guard + "#define SIZE 4\n" + first_function + "#endif\n";
  const std::map<std::string, std::string> base{{"a.h", header}, {"a.c", "int g() { return SIZE; }\n"}};
  BOOST_TEST(Change(base, {{"a.h", replaced(header, guard, "#ifndef B_H\n#define B_H\n")}}).uses() == "");
  const Change moved(base, {});
  moved.repo.git({"mv", "a.h", "b.h"});
  BOOST_TEST(moved.repository.sources_at("HEAD", {}).empty());
}

BOOST_AUTO_TEST_CASE(a_deleted_test_changes_no_other) {
  const std::string kept = "TEST(a, b) { one(); }\n";
  BOOST_TEST(Change({{"a.c", kept + "TEST(a, c) { two(); }\n"}}, {{"a.c", kept}}).uses() == "");
}

BOOST_AUTO_TEST_CASE(a_directive_is_part_of_its_function) {
  const std::string text = "void f() {\n  a();\n#ifdef LOG\n  b();\n#endif\n  c();\n}\n";
  const auto lines = [](const std::string& before, const std::string& after) {
    return Change({{"a.c", before}}, {{"a.c", after}}).lines();
  };
  BOOST_TEST(lines(text, replaced(text, "#endif\n  c();", "  c();\n#endif")) != "");
  BOOST_TEST(lines(text, replaced(text, "#ifdef LOG\n  b();\n#endif", "  b();")) != "");
  const std::string plain = "void e() {\n  d();\n}\n";
  BOOST_TEST(lines(plain + text, replaced(plain, "  d();", "#ifdef LOG\n  d();\n#endif") + text) ==
             "a.c 2 4;");
}

BOOST_AUTO_TEST_CASE(template_arguments_do_not_hide_a_function) {
  BOOST_TEST(
      names_in("template <> void f<int>(int) { if (a) x(); } std::function<void(int)> g() { if (b) x(); }") ==
      "f<int>: if (a) is true\ng: if (b) is true\n");
}
