// UBSan reads suppressions only for checks that could go on after a report, so a test is compiled with those.
// A worker's options make a report fatal. This does it for ordinary cases and for --replay.
#include <cstdio>
#include <cstdlib>
#include <cstring>

extern "C" {

void coppice_undefined_hook() {}  // The link asks for this file by it.

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
[[gnu::weak]] void __ubsan_get_current_report_data(const char** kind, const char** message, const char** file,
                                                   unsigned* line, unsigned* column, char** address);

// It comes before the sanitizer prints.
void __ubsan_on_report() {
  // NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
  const char* options = std::getenv("UBSAN_OPTIONS");
  if (options != nullptr && std::strstr(options, "halt_on_error=1") != nullptr) return;
  const char* kind = nullptr;
  const char* message = nullptr;
  const char* file = nullptr;
  unsigned line = 0;
  unsigned column = 0;
  char* address = nullptr;
  __ubsan_get_current_report_data(&kind, &message, &file, &line, &column, &address);
  std::fprintf(stderr, "%s:%u:%u: runtime error: %s\n", file, line, column, message);
  std::_Exit(1);
}

}  // extern "C"
