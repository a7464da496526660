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

}  // namespace coppice::detail
