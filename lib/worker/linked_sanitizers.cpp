#include "worker/linked_sanitizers.hpp"

#include <cstddef>

// A function from each runtime that no compiler declares by itself.
extern "C" {
[[gnu::weak]] void __asan_describe_address(void*);
[[gnu::weak]] void __lsan_do_leak_check();
[[gnu::weak]] void __msan_check_mem_is_initialized(const volatile void*, std::size_t);
[[gnu::weak]] void __tsan_acquire(void*);
[[gnu::weak]] void __ubsan_get_current_report_data(const char**, const char**, const char**, unsigned*,
                                                   unsigned*, char**);

// The user may define these.
[[gnu::weak]] const char* __asan_default_options();
[[gnu::weak]] const char* __lsan_default_options();
[[gnu::weak]] const char* __tsan_default_options();
[[gnu::weak]] const char* __ubsan_default_options();
[[gnu::weak]] const char* __asan_default_suppressions();
[[gnu::weak]] const char* __lsan_default_suppressions();
[[gnu::weak]] const char* __tsan_default_suppressions();
}

namespace coppice::detail {

std::vector<std::string> linked_sanitizers() {
  std::vector<std::string> names;
  if (__asan_describe_address != nullptr) names.emplace_back("AddressSanitizer");
  if (__lsan_do_leak_check != nullptr) names.emplace_back("LeakSanitizer");
  if (__msan_check_mem_is_initialized != nullptr) names.emplace_back("MemorySanitizer");
  if (__tsan_acquire != nullptr) names.emplace_back("ThreadSanitizer");
  if (__ubsan_get_current_report_data != nullptr) names.emplace_back("UndefinedBehaviorSanitizer");
  return names;
}

bool has_own_suppressions() {
  const auto text_of = [](const char* (*function)()) {
    const char* text = function != nullptr ? function() : nullptr;
    return std::string_view(text != nullptr ? text : "");
  };
  for (const auto options :
       {__asan_default_options, __lsan_default_options, __tsan_default_options, __ubsan_default_options}) {
    if (text_of(options).find("suppressions=") != std::string_view::npos) return true;
  }
  return !text_of(__asan_default_suppressions).empty() || !text_of(__lsan_default_suppressions).empty() ||
         !text_of(__tsan_default_suppressions).empty();
}

}  // namespace coppice::detail
