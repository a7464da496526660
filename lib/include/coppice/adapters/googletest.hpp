// The adapter for GoogleTest 1.10 or later. One source of a test includes it.
#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <map>

#include "coppice/detail/framework.hpp"
#include "coppice/lifecycle.hpp"

#ifdef GTEST_FLAG_SET
#define COPPICE_DETAIL_SET_FLAG GTEST_FLAG_SET
#define COPPICE_DETAIL_GET_FLAG GTEST_FLAG_GET
#else
#define COPPICE_DETAIL_SET_FLAG(name, value) ::testing::GTEST_FLAG(name) = value
#define COPPICE_DETAIL_GET_FLAG(name) ::testing::internal::GTEST_FLAG(name)
#endif

namespace coppice::detail {

// HasFailure() and its kin must tell of this input alone, but the way to clear a result is private. An
// explicit instantiation may name a private member.
void clear_result(::testing::TestResult& result);
template <auto Clear>
struct ResultClearer {
  friend void clear_result(::testing::TestResult& result) { (result.*Clear)(); }
};
template struct ResultClearer<&::testing::TestResult::ClearTestPartResults>;

inline ::testing::UnitTest& googletest() { return *::testing::UnitTest::GetInstance(); }

inline Site site_of(const ::testing::TestPartResult& part) {
  return part.file_name() != nullptr ? Site{part.file_name(), part.line_number()} : Site{};
}

class GoogleTestAssertions final : public ::testing::EmptyTestEventListener {
  void OnTestPartResult(const ::testing::TestPartResult& part) override {
    tidy_after(1);
    std::string_view message = part.message();
    while (message.ends_with('\n')) message.remove_suffix(1);
    if (part.failed()) fail_check(message, site_of(part));
    if (part.skipped()) record_skip(message, site_of(part));
  }
};

class GoogleTestSkips final : public ::testing::EmptyTestEventListener {
  void OnTestPartResult(const ::testing::TestPartResult& part) override {
    if (part.skipped()) note_skip(part.message(), 0);
  }
};

class GoogleTestCase : public ::testing::Test {
 public:
  explicit GoogleTestCase(const Property& property) : property_(property) {}

 private:
  void TestBody() override {
    const std::string child_of = COPPICE_DETAIL_GET_FLAG(internal_run_death_test);
    if (child_of.empty()) return run_case(property_);
    // To die would pass for success. The flag ends with the parent's pipe, where an L says that the child
    // lived.
    std::fputs("A death test in a property cannot have the style \"threadsafe\"; leave it \"fast\" there.\n",
               stderr);
    ::dprintf(std::stoi(child_of.substr(child_of.rfind('|') + 1)), "L");
    ::_exit(1);
  }

  const Property& property_;
};

// Its names are those that gtest_discover_tests makes from the output of --gtest_list_tests.
class GoogleTestLister final : public ::testing::EmptyTestEventListener {
 public:
  std::map<const ::testing::TestInfo*, const Property*> properties;

  FrameworkCase describe(const ::testing::TestInfo& test) const {
    const std::string suite = test.test_suite_name();
    const auto found = properties.find(&test);
    return {name_for_ctest(test),
            "--gtest_filter=" + suite + '.' + test.name(),
            {},
            !is_disabled(suite) && !is_disabled(test.name()),
            found != properties.end() ? found->second : nullptr};
  }

 private:
  void OnTestProgramStart(const ::testing::UnitTest& all) override {
    std::vector<FrameworkCase> cases;
    for (int s = 0; s < all.total_test_suite_count(); ++s) {
      for (int t = 0; t < all.GetTestSuite(s)->total_test_count(); ++t) {
        const ::testing::TestInfo& test = *all.GetTestSuite(s)->GetTestInfo(t);
        if (test.should_run()) cases.push_back(describe(test));
      }
    }
    list_cases(cases);
  }

  static constexpr std::string_view disabled = "DISABLED_";

  static bool is_disabled(const std::string& name) {
    return name.starts_with(disabled) || name.find("/DISABLED_") != std::string::npos;
  }
  static std::string as_if_enabled(const std::string& name) {
    return name.substr(name.starts_with(disabled) ? disabled.size() : 0);
  }
  static bool ends_with_index(const std::string& name) {
    return name.find_last_not_of("0123456789") == name.rfind('/');
  }

  static std::string on_one_line(std::string_view parameter) {
    constexpr std::size_t longest = 250;
    std::string line;
    for (const char letter : parameter) {
      if (line.size() >= longest) return line + "...";
      line += letter == '\n' ? "\\n" : std::string(1, letter);
    }
    return line.erase(line.find_last_not_of(" \t\r") + 1);
  }

  static std::string name_for_ctest(const ::testing::TestInfo& test) {
    const std::string suite = test.test_suite_name();
    std::string name = as_if_enabled(test.name());
    if (test.value_param() != nullptr) {
      name = (ends_with_index(name) ? name.substr(0, name.rfind('/') + 1) : name + "  # GetParam() = ") +
             on_one_line(test.value_param());
    }
    if (test.type_param() == nullptr) return as_if_enabled(suite) + '.' + name;
    return as_if_enabled(suite.substr(0, suite.find('/'))) + '.' + name + '<' +
           (ends_with_index(suite) ? "" : suite + ".  # TypeParam = ") + on_one_line(test.type_param()) + '>';
  }
};

class GoogleTestAdapter final : Framework {
 public:
  GoogleTestAdapter() : Framework("GOOGLETEST") {}

 private:
  int run(int argc, char** argv) override {
    ::testing::InitGoogleTest(&argc, argv);
    return RUN_ALL_TESTS();
  }

  FrameworkCase adopt(const Property& property) override {
    std::string name = property.name;
    for (char& letter : name) {
      if (std::string_view(":*?- ").find(letter) != std::string_view::npos) letter = '_';  // As in a filter.
    }
    const ::testing::TestInfo* test =
        ::testing::RegisterTest("Coppice", name.c_str(), nullptr, nullptr, property.site.file,
                                property.site.line, [&property] { return new GoogleTestCase(property); });
    lister_.properties[test] = &property;
    return lister_.describe(*test);
  }

  std::vector<std::string> step_aside() override {
    for (const char* variable :
         {"GTEST_TOTAL_SHARDS", "GTEST_SHARD_INDEX", "GTEST_SHARD_STATUS_FILE", "TEST_PREMATURE_EXIT_FILE"}) {
      ::unsetenv(variable);
    }
    return {"--gtest_output=", "--gtest_repeat=1", "--gtest_color=no", "--gtest_also_run_disabled_tests"};
  }

  std::vector<std::string> request_cases() override {
    googletest().listeners().Append(&lister_);  // The listing ends the process, so it is never deleted.
    return {"--gtest_filter=*"};
  }

  void watch_for_skip() override { googletest().listeners().Append(new GoogleTestSkips); }

  bool divert_assertions() override {
    if (googletest().ad_hoc_test_result().Failed()) return false;
    ::testing::TestEventListeners& listeners = googletest().listeners();
    delete listeners.Release(listeners.default_result_printer());
    delete listeners.Release(listeners.default_xml_generator());
    listeners.Append(new GoogleTestAssertions);
    COPPICE_DETAIL_SET_FLAG(break_on_failure, false);
    tidy();
    return true;
  }

  void tidy() override {
    const ::testing::TestInfo* test = googletest().current_test_info();
    clear_result(const_cast<::testing::TestResult&>(test != nullptr ? *test->result()
                                                                    : googletest().ad_hoc_test_result()));
    // The other style starts the program again, which knows nothing of the input.
    COPPICE_DETAIL_SET_FLAG(death_test_style, "fast");
  }

  void report(CaseResult result, const std::string& text, Site site) override {
    if (result == CaseResult::skipped) GTEST_SKIP() << text;
    if (result == CaseResult::failed) GTEST_FAIL_AT(site.file, site.line) << text;
    std::puts(text.c_str());
  }

  GoogleTestLister lister_;
};

inline const auto* const googletest_adapter = new GoogleTestAdapter;

}  // namespace coppice::detail
