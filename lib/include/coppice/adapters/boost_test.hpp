// The adapter for Boost.Test, linked or header-only. One source of a test includes it.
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

#include "coppice/detail/framework.hpp"
#include "coppice/steering.hpp"

// Weak, since a module that has its own main() may have been built for the other kind of initialisation.
namespace boost::unit_test {
[[gnu::weak]] int unit_test_main(bool (*initialise)(), int argc, char* argv[]);  // NOLINT(*-redundant-*)
}

namespace coppice::detail {

namespace utf = ::boost::unit_test;

inline std::map<const utf::test_case*, const Property*>& boost_properties() {
  static std::map<const utf::test_case*, const Property*> properties;
  return properties;
}

utf::test_case* make_boost_case(const Property& property) {  // NOLINT(misc-definitions-in-headers)
  utf::test_case* made =
      utf::make_test_case([&property] { run_case(property); }, property.name, property.site.file,
                          static_cast<std::size_t>(property.site.line));
  boost_properties()[made] = &property;
  return made;
}

// Stands in for Boost's log in a worker. It keeps the text of an error until Boost says that an assertion
// failed, and turns messages and warnings into notes.
class BoostAssertions final : public utf::unit_test_log_formatter, public utf::test_observer {
  utf::log_level get_log_level() const override {
    return notes_wanted() ? utf::log_messages : utf::log_all_errors;
  }

  void log_entry_start(std::ostream&, const utf::log_entry_data& data, log_entry_types type) override {
    entry() = {data.m_file_name,
               static_cast<int>(data.m_line_num),
               type == BOOST_UTL_ET_ERROR || type == BOOST_UTL_ET_FATAL_ERROR,
               {}};
  }

  using unit_test_log_formatter::log_entry_value;
  void log_entry_value(std::ostream&, utf::const_string value) override {
    entry().text.append(value.begin(), value.size());
  }

  void log_entry_context(std::ostream&, utf::log_level, utf::const_string value) override {
    entry().text.append("\n  in the context: ").append(value.begin(), value.size());
  }

  void log_entry_finish(std::ostream&) override {
    if (entry().is_error) return;
    if (notes_wanted()) add_note({}, entry().text);
    entry().text.clear();
  }

  void assertion_result(utf::assertion_result result) override {
    if (result != utf::AR_FAILED) return;
    // Boost logs nothing, not even a place, for an empty message.
    Entry& last = entry();
    fail_check(last.text.empty() ? "an assertion with no message has failed" : last.text,
               last.text.empty() ? Site{} : Site{last.file.c_str(), last.line});
    last.text.clear();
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

  struct Entry {
    std::string file;
    int line = 0;
    bool is_error = false;
    std::string text;
  };

  // Global fixtures may assert after this thread's storage has gone.
  Entry& entry() {
    thread_local Entry of_other_thread;
    return ::gettid() == thread_ ? of_first_thread_ : of_other_thread;
  }

  pid_t thread_ = ::gettid();
  Entry of_first_thread_;
};

class BoostSkips final : public utf::test_observer {
  int priority() override {
    return 10;
  }  // Before Boost's own observers, it would meet an unset flag of theirs.

  using test_observer::test_unit_skipped;
  // A case whose dependency failed is skipped too, but that is no reason to excuse it.
  void test_unit_skipped(const utf::test_unit&, utf::const_string why) override {
    const std::string_view reason(why.begin(), why.size());
    if (reason.starts_with("precondition failed") || reason.ends_with("was skipped")) note_skip(reason, 0);
  }
};

class BoostAdapter final : Framework, utf::test_observer, utf::test_tree_visitor {
 public:
  BoostAdapter() : Framework("BOOST_TEST") {}

 private:
  int run(int argc, char** argv) override {
    return utf::unit_test_main(
        +[] { return true; }, argc, argv);
  }

  FrameworkCase adopt(const Property& property) override {
    for (const auto& [unit, owner] : boost_properties()) {
      if (owner == &property) return describe(*unit);
    }
    utf::test_case* made = make_boost_case(property);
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

  std::vector<std::string> request_cases() override {
    utf::framework::register_observer(*this);
    return {};
  }

  void test_start(utf::counter_t, utf::test_unit_id root) override {
    utf::traverse_test_tree(root, *this, true);
    list_cases(listed_);
  }

  using test_tree_visitor::visit;
  void visit(const utf::test_case& unit) override { listed_.push_back(describe(unit)); }

  void watch_for_skip() override { utf::framework::register_observer(skips_); }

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

  void tidy() override { utf::framework::clear_context(); }  // An input may leave a BOOST_TEST_INFO behind.

  void report(CaseResult result, const std::string& text, Site site) override {
    // Boost's JUnit log puts the text into a CDATA section as it is. In JSON, both spellings are the same.
    std::string safe = text;
    for (std::size_t at = 0; (at = safe.find("]]>", at)) != std::string::npos;)
      safe.replace(at + 2, 1, "\\u003e");
    const bool holds = result != CaseResult::failed;
    if (holds) BOOST_TEST_MESSAGE(safe);
    namespace tools = ::boost::test_tools::tt_detail;
    tools::report_assertion(holds, BOOST_TEST_LAZY_MSG((holds ? "no input fails" : safe)), site.file,
                            static_cast<std::size_t>(site.line), tools::CHECK, tools::CHECK_MSG, 0);
  }

  static const utf::test_unit* parent_of(const utf::test_unit& unit) {
    if (unit.p_parent_id == utf::INV_TEST_UNIT_ID) return nullptr;
    return &utf::framework::get<utf::test_suite>(unit.p_parent_id);
  }

  static FrameworkCase describe(const utf::test_case& unit) {
    const auto found = boost_properties().find(&unit);
    FrameworkCase described{target_name() + '.' + unit.full_name(),
                            "--run_test=" + unit.full_name(),
                            {},
                            unit.is_enabled(),
                            found != boost_properties().end() ? found->second : nullptr};
    for (const utf::test_unit* outer = &unit; outer != nullptr; outer = parent_of(*outer))
      described.labels.insert(described.labels.end(), outer->p_labels->begin(), outer->p_labels->end());
    return described;
  }

  std::vector<FrameworkCase> listed_;
  BoostSkips skips_;
};

inline const auto* const boost_adapter = new BoostAdapter;

}  // namespace coppice::detail
