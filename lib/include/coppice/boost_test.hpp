// Properties in a Boost.Test module. The target needs add_property_test's BOOST_TEST option.
// Include this after the module's own Boost.Test header, whether that is the linked or the header-only one.
#pragma once

#include <unistd.h>

#include <boost/test/results_collector.hpp>
#include <boost/test/tree/observer.hpp>
#include <boost/test/tree/traverse.hpp>
#include <boost/test/tree/visitor.hpp>
#include <boost/test/unit_test.hpp>
#include <boost/test/unit_test_log_formatter.hpp>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#include "coppice/coppice.hpp"
#include "coppice/detail/framework.hpp"

// COPPICE_BOOST_PROPERTY(name, (argument, generator)...) { body }
// A property that is also a test case. Boost's assertions fail it. In a BOOST_FIXTURE_TEST_SUITE, each input
// gets a fresh fixture, whose members are in scope.
#define COPPICE_BOOST_PROPERTY(name, ...) \
  COPPICE_BOOST_FIXTURE_PROPERTY(name, BOOST_AUTO_TEST_CASE_FIXTURE, __VA_ARGS__)

// The same with a fixture of its own, as BOOST_FIXTURE_TEST_CASE has.
#define COPPICE_BOOST_FIXTURE_PROPERTY(name, Fixture, ...)                                      \
  namespace name##_coppice {                                                                    \
    COPPICE_DETAIL_GENERATORS(__VA_ARGS__)                                                      \
    struct CoppiceCase : Fixture {                                                              \
      [[gnu::noinline]] void coppice_body(COPPICE_DETAIL_PARAMETERS(__VA_ARGS__));              \
    };                                                                                          \
    COPPICE_DETAIL_REGISTER(#name, ::coppice::detail::run_in_fixture<CoppiceCase>, __VA_ARGS__) \
    BOOST_AUTO_TU_REGISTRAR(name)                                                               \
    (::coppice::detail::boost_framework.make_case(coppice_property),                            \
     ::boost::unit_test::decorator::collector_t::instance());                                   \
  }                                                                                             \
  void name##_coppice::CoppiceCase::coppice_body(COPPICE_DETAIL_PARAMETERS(__VA_ARGS__))

namespace coppice::detail {

namespace utf = ::boost::unit_test;

// Stands in for Boost's log in a worker. It keeps the text of an error until Boost says that an assertion
// failed, and turns messages and warnings into notes.
class BoostAssertions final : public utf::unit_test_log_formatter, public utf::test_observer {
  utf::log_level get_log_level() const override {
    return notes_wanted() ? utf::log_messages : utf::log_all_errors;
  }

  void log_entry_start(std::ostream&, const utf::log_entry_data& entry, log_entry_types type) override {
    file_ = entry.m_file_name;
    line_ = static_cast<int>(entry.m_line_num);
    is_error_ = type == BOOST_UTL_ET_ERROR || type == BOOST_UTL_ET_FATAL_ERROR;
    text_.clear();
  }

  using unit_test_log_formatter::log_entry_value;
  void log_entry_value(std::ostream&, utf::const_string value) override {
    text_.append(value.begin(), value.size());
  }

  void log_entry_context(std::ostream&, utf::log_level, utf::const_string value) override {
    text_.append("\n  in the context: ").append(value.begin(), value.size());
  }

  void log_entry_finish(std::ostream&) override {
    if (is_error_) return;
    if (notes_wanted()) add_note({}, text_);
    text_.clear();
  }

  void assertion_result(utf::assertion_result result) override {
    if (result != utf::AR_FAILED) return;
    // Boost logs nothing, not even a place, for an empty message.
    fail_check(text_.empty() ? "an assertion with no message has failed" : text_,
               text_.empty() ? Site{} : Site{file_.c_str(), line_});
    text_.clear();
  }

  void log_start(std::ostream&, utf::counter_t) override {}
  void log_finish(std::ostream&) override {}
  void log_build_info(std::ostream&, bool) override {}
  void test_unit_start(std::ostream&, const utf::test_unit&) override {}
  void test_unit_start(const utf::test_unit&) override {}
  void test_unit_finish(std::ostream&, const utf::test_unit&, unsigned long) override {}
  void test_unit_finish(const utf::test_unit&, unsigned long) override {}
  void log_exception_start(std::ostream&, const utf::log_checkpoint_data&,
                           const ::boost::execution_exception&) override {}
  void log_exception_finish(std::ostream&) override {}
  void entry_context_start(std::ostream&, utf::log_level) override {}
  void entry_context_finish(std::ostream&, utf::log_level) override {}

  std::string file_;
  int line_ = 0;
  bool is_error_ = false;
  std::string text_;
};

class BoostFramework final : Framework, utf::test_observer, utf::test_tree_visitor {
 public:
  // Boost owns the result.
  utf::test_case* make_case(const Property& property) {
    utf::test_case* made =
        utf::make_test_case([&property] { run_case(property); }, property.name, property.site.file,
                            static_cast<std::size_t>(property.site.line));
    properties_[made] = &property;
    return made;
  }

 private:
  FrameworkCase case_of(const Property& property) override {
    for (const auto& [unit, owner] : properties_) {
      if (owner == &property) return describe(*unit);
    }
    utf::test_case* made = make_case(property);
    utf::framework::master_test_suite().add(made);
    return describe(*made);
  }

  std::vector<std::string> step_aside() override {
    // Boost empties a sink as it opens it.
    for (const char* variable :
         {"BOOST_TEST_LOGGER", "BOOST_TEST_LOG_SINK", "BOOST_TEST_REPORT_SINK", "BOOST_TEST_LOG_FORMAT",
          "BOOST_TEST_OUTPUT_FORMAT", "BOOST_TEST_SHOW_PROGRESS", "BOOST_TEST_RUN_FILTERS"}) {
      ::unsetenv(variable);
    }
    return {"--catch_system_errors=no", "--log_level=error", "--report_level=no", "--color_output=no"};
  }

  void request_cases() override { utf::framework::register_observer(*this); }

  void test_start(utf::counter_t, utf::test_unit_id root) override {
    utf::traverse_test_tree(root, *this, true);
    list_cases(listed_);
  }

  using test_tree_visitor::visit;
  void visit(const utf::test_case& unit) override { listed_.push_back(describe(unit)); }

  bool divert_assertions() override {
    for (const utf::test_unit* unit = &utf::framework::current_test_case(); unit != nullptr;
         unit = parent_of(*unit)) {
      if (utf::results_collector.results(unit->p_id).p_assertions_failed != 0) return false;
    }
    ::alarm(0);  // A `timeout` decorator is for the whole case, and a worker may outlast it.
    auto* assertions = new BoostAssertions;
    utf::unit_test_log.set_formatter(assertions);  // It takes ownership.
    utf::framework::register_observer(*assertions);
    utf::framework::deregister_observer(utf::results_collector);
    return true;
  }

  void report(bool passed, const std::string& text, Site site) override {
    // Boost's JUnit log puts the text into a CDATA section as it is. In JSON, both spellings are the same.
    std::string safe = text;
    for (std::size_t at = 0; (at = safe.find("]]>", at)) != std::string::npos;)
      safe.replace(at + 2, 1, "\\u003e");
    if (passed) BOOST_TEST_MESSAGE(safe);
    namespace tools = ::boost::test_tools::tt_detail;
    tools::report_assertion(passed, BOOST_TEST_LAZY_MSG((passed ? "the property holds" : safe)), site.file,
                            static_cast<std::size_t>(site.line), tools::CHECK, tools::CHECK_MSG, 0);
  }

  static const utf::test_unit* parent_of(const utf::test_unit& unit) {
    if (unit.p_parent_id == utf::INV_TEST_UNIT_ID) return nullptr;
    return &utf::framework::get<utf::test_suite>(unit.p_parent_id);
  }

  FrameworkCase describe(const utf::test_case& unit) const {
    const auto found = properties_.find(&unit);
    FrameworkCase described{unit.full_name(),
                            "--run_test=" + unit.full_name(),
                            {},
                            unit.is_enabled(),
                            found != properties_.end() ? found->second : nullptr};
    for (const utf::test_unit* outer = &unit; outer != nullptr; outer = parent_of(*outer))
      described.labels.insert(described.labels.end(), outer->p_labels->begin(), outer->p_labels->end());
    return described;
  }

  std::map<const utf::test_case*, const Property*> properties_;
  std::vector<FrameworkCase> listed_;
};

inline BoostFramework boost_framework;

template <class Case, class... Arguments>
void run_in_fixture(Arguments&&... arguments) {
  utf::framework::clear_context();  // An earlier input may have left a BOOST_TEST_INFO behind.
  Case fixture;
  utf::setup_conditional(fixture);
  try {
    fixture.coppice_body(static_cast<Arguments&&>(arguments)...);
  } catch (...) {
    // Boost would skip teardown(), but here more inputs follow.
    fail_with_current_exception();
    utf::teardown_conditional(fixture);
    throw;
  }
  utf::teardown_conditional(fixture);
}

}  // namespace coppice::detail
