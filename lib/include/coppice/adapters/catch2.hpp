// The adapter for Catch2 2.13 and 3. One source of a test includes it.
#pragma once

#ifndef CATCH_CONFIG_EXTERNAL_INTERFACES
#define CATCH_CONFIG_EXTERNAL_INTERFACES
#endif
#include "coppice/detail/catch2_header.hpp"

#if defined(CATCH_TEST_MACROS_HPP_INCLUDED) && !defined(CATCH_AMALGAMATED_HPP_INCLUDED)
#include <catch2/catch_session.hpp>
#include <catch2/catch_test_case_info.hpp>
#include <catch2/catch_version_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/interfaces/catch_interfaces_capture.hpp>
#include <catch2/interfaces/catch_interfaces_registry_hub.hpp>
#include <catch2/interfaces/catch_interfaces_testcase.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
#include <catch2/reporters/catch_reporter_streaming_base.hpp>
#endif

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>
#include <iostream>
#include <list>
#include <utility>

#include "coppice/detail/framework.hpp"
#include "coppice/lifecycle.hpp"
#include "coppice/steering.hpp"

#if CATCH_VERSION_MAJOR * 100 + CATCH_VERSION_MINOR < 213
#error "Coppice: this Catch2 is too old. Use version 2.13 or later"
#endif

#define COPPICE_DETAIL_CATCH_SKIPS (CATCH_VERSION_MAJOR * 100 + CATCH_VERSION_MINOR >= 303)

namespace coppice::detail {

#if CATCH_VERSION_MAJOR == 2
using CatchReporterBase = ::Catch::TestEventListenerBase;
using CatchReporterConfig = const ::Catch::ReporterConfig&;
using CatchAnswer = bool;
inline std::string catch_label(const std::string& tag) { return tag; }

// Only the source that holds the implementation sees the class Session.
void construct_session(void* session) asm("_ZN5Catch7SessionC1Ev");
int read_arguments(void* session, int argc,
                   const char* const* argv) asm("_ZN5Catch7Session16applyCommandLineEiPKPKc");
int run_session(void* session) asm("_ZN5Catch7Session3runEv");
void destroy_session(void* session) asm("_ZN5Catch7SessionD1Ev");

inline int run_catch(int argc, char** argv) {
  std::array<std::max_align_t, 256> ample_room{};
  construct_session(&ample_room);
  int exit_status = read_arguments(&ample_room, argc, argv);
  if (exit_status == 0) exit_status = run_session(&ample_room);
  destroy_session(&ample_room);
  return exit_status;
}
#else
using CatchReporterBase = ::Catch::StreamingReporterBase;
using CatchReporterConfig = ::Catch::ReporterConfig&&;
using CatchAnswer = void;
inline std::string catch_label(const ::Catch::Tag& tag) { return std::string(tag.original); }
inline int run_catch(int argc, char** argv) { return ::Catch::Session().run(argc, argv); }
#endif

// It marks the case of a property.
constexpr std::string_view catch_class = "Coppice";

inline std::string catch_selector(std::string_view name) {
  std::string selector;
  for (const char letter : name) {
    const std::string_view special = selector.empty() ? "\\,[]\"~-" : "\\,[]\"";
    if (special.find(letter) != std::string_view::npos) selector += '\\';
    selector += letter;
  }
  return selector;
}

inline void tell_catch(::Catch::ResultWas::OfType type, std::string text, Site site) {
  ::Catch::AssertionHandler handler("COPPICE_PROPERTY", {site.file, static_cast<std::size_t>(site.line)}, {},
                                    ::Catch::ResultDisposition::ContinueOnFailure);
  handler.handleMessage(type, std::move(text));
  handler.complete();
}

// It takes the console's place in a worker. As a listener it would make version 2 format passing assertions.
class CatchReporter final : public CatchReporterBase {
 public:
  static inline bool lists = false;
  static inline bool diverts = false;
  static inline bool exists = false;
  static inline bool has_seen_failure = false;
  static inline bool has_seen_section = false;
  static inline std::vector<::Catch::MessageInfo> last_messages;

  explicit CatchReporter(CatchReporterConfig config) : CatchReporterBase(std::move(config)) {
    exists = true;
    if (lists) list();
  }

  static std::string getDescription() { return "Passes assertions on to Coppice"; }  // NOLINT(*-naming)

 private:
  void list() const {
    std::vector<FrameworkCase> cases;
    for (const auto& test : ::Catch::getRegistryHub().getTestCaseRegistry().getAllTests()) {
      const ::Catch::TestCaseInfo& info = test.getTestCaseInfo();
      if (info.isHidden() || std::string(info.className) == catch_class) continue;
      cases.push_back({info.name, catch_selector(info.name), {}, true, nullptr});
      for (const auto& tag : info.tags) cases.back().labels.push_back(catch_label(tag));
    }
    list_cases(cases);
  }

  void sectionStarting(const ::Catch::SectionInfo& section) override {
    CatchReporterBase::sectionStarting(section);
    if (!diverts) return;
    has_seen_section = true;
    tidy_after(1);
    refuse_section();
  }

  CatchAnswer assertionEnded(const ::Catch::AssertionStats& stats) override {
    const ::Catch::AssertionResult& result = stats.assertionResult;
    const ::Catch::ResultWas::OfType type = result.getResultType();
    const Site site{result.getSourceInfo().file, static_cast<int>(result.getSourceInfo().line)};
    if (type == ::Catch::ResultWas::Info) last_messages = stats.infoMessages;
    if (type == ::Catch::ResultWas::Warning && notes_wanted()) add_note({}, std::string(result.getMessage()));
#if COPPICE_DETAIL_CATCH_SKIPS
    if (type == ::Catch::ResultWas::ExplicitSkip) record_skip(std::string(result.getMessage()), site);
#endif
    if (!result.isOk()) {
      has_seen_failure = true;
      tidy_after(1);
      if (diverts) fail_check(describe(stats), site);
      if (!diverts) std::cerr << site.file << ':' << site.line << ": " << describe(stats) << '\n';
    }
    return CatchAnswer();
  }

  static std::string describe(const ::Catch::AssertionStats& stats) {
    const ::Catch::AssertionResult& result = stats.assertionResult;
    std::string text =
        result.hasExpression() ? result.getExpressionInMacro() + " failed" : "failed explicitly";
    if (result.hasExpandedExpression()) text += "\n  with expansion: " + result.getExpandedExpression();
    if (result.getResultType() == ::Catch::ResultWas::ThrewException)
      text += "\n  due to unexpected exception";
    if (result.getResultType() == ::Catch::ResultWas::DidntThrowException)
      text += "\n  because no exception was thrown where one was expected";
    for (const ::Catch::MessageInfo& info : stats.infoMessages) text += "\n  with message: " + info.message;
    return text;
  }

 public:
  static void refuse_section() {
    refuse_body(
        "a SECTION cannot stand in a property, whose body runs once for each input; write a property for "
        "each "
        "section, or choose among them by an argument");
  }
};

#if COPPICE_DETAIL_CATCH_SKIPS
class CatchSkips final : public ::Catch::EventListenerBase {
  using EventListenerBase::EventListenerBase;

  void testRunEnded(const ::Catch::TestRunStats& stats) override {
    constexpr int all_skipped = 4;
    if (stats.totals.testCases.skipped == stats.totals.testCases.total() &&
        stats.totals.testCases.skipped > 0)
      note_skip("SKIP", all_skipped);
  }
};
#endif

class CatchCase final : public ::Catch::ITestInvoker {
 public:
  explicit CatchCase(const Property& property) : property_(property) {}
  void invoke() const override { run_case(property_); }

 private:
  const Property& property_;
};

class CatchAdapter final : Framework {
 public:
  CatchAdapter() : Framework("CATCH2") {}

 private:
  int run(int argc, char** argv) override { return run_catch(argc, argv); }

  FrameworkCase adopt(const Property& property) override {
    std::string& name = names_.emplace_back(property.name);
    for (const auto& test : ::Catch::getRegistryHub().getTestCaseRegistry().getAllTests()) {
      if (test.getTestCaseInfo().name == name) name += " (property)";  // Version 2 refuses a second.
    }
    using Invoker = decltype(::Catch::makeTestInvoker(static_cast<void (*)()>(nullptr)));
    const ::Catch::AutoReg registration(Invoker(new CatchCase(property)),
                                        {property.site.file, static_cast<std::size_t>(property.site.line)},
                                        catch_class.data(), {name, "[property]"});
    return {name, catch_selector(name) + "[property]", {}, true, &property};
  }

  std::vector<std::string> step_aside() override {
    for (const char* variable : {"BAZEL_TEST", "XML_OUTPUT_FILE", "TESTBRIDGE_TEST_ONLY", "TEST_TOTAL_SHARDS",
                                 "TEST_PREMATURE_EXIT_FILE"}) {
      ::unsetenv(variable);
    }
    const ::Catch::ReporterRegistrar<CatchReporter> registration("coppice");
    return {"--reporter", "coppice"};
  }

  std::vector<std::string> request_cases() override {
    CatchReporter::lists = true;
    return {};
  }

#if COPPICE_DETAIL_CATCH_SKIPS
  void watch_for_skip() override { const ::Catch::ListenerRegistrar<CatchSkips> registration("coppice"); }
#endif

  bool divert_assertions() override {
    if (!CatchReporter::exists || CatchReporter::has_seen_failure) return false;
    CatchReporter::diverts = true;
    is_among_new_generators();
    tidy_after(1);
    return true;
  }

  void tidy() override {
    inputs_between_ = std::min(inputs_between_ * 2, 256U);
    tidy_after(CatchReporter::has_seen_section ? 1 : inputs_between_);
    if (CatchReporter::has_seen_section)
      return CatchReporter::refuse_section();  // Catch2 enters it only once.
    uses_generate_ = uses_generate_ || is_among_new_generators();
    if (uses_generate_) {
      return refuse_body(
          "GENERATE cannot stand in a property, where it would give only its first value; make that an "
          "argument, with gen::element_of");
    }
    // Before version 3.9, an INFO outlives an exception that leaves its scope.
    tell_catch(::Catch::ResultWas::Info, {}, {__FILE__, __LINE__});
    [](auto& capture) {
      for (const auto& message : std::exchange(CatchReporter::last_messages, {})) {
        if constexpr (requires { capture.popScopedMessage(message); }) capture.popScopedMessage(message);
      }
    }(::Catch::getResultCapture());
  }

  // No reporter hears of a GENERATE. But one that is met twice is made anew only if another came between.
  static bool is_among_new_generators() {
    bool is_new = false;
    static_cast<void>(::Catch::Generators::generate("coppice", {__FILE__, __LINE__}, [&] {
      is_new = true;
      return ::Catch::Generators::makeGenerators(0);
    }));
    return is_new;
  }

  void report(CaseResult result, const std::string& text, Site site) override {
    if (result == CaseResult::passed) return tell_catch(::Catch::ResultWas::Ok, text, site);
    if (result == CaseResult::failed) {
      // The console wraps a message, which would spoil the example in it.
      std::cout << text << std::endl;
      return tell_catch(::Catch::ResultWas::ExplicitFailure, text.substr(0, text.find("\n{")), site);
    }
#if COPPICE_DETAIL_CATCH_SKIPS
    tell_catch(::Catch::ResultWas::ExplicitSkip, text, site);
#else
    tell_catch(::Catch::ResultWas::Warning, text, site);
#endif
  }

  std::list<std::string> names_;
  unsigned inputs_between_ = 1;
  bool uses_generate_ = false;
};

inline const auto* const catch_adapter = new CatchAdapter;

}  // namespace coppice::detail
