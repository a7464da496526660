#include <unistd.h>

#include <coppice/coppice.hpp>
#include <cstdlib>
#include <string>

#if !defined(NDEBUG) || !(defined(__SANITIZE_ADDRESS__) || defined(__clang__))
#error "KEEP_NDEBUG or SANITIZERS had no effect"
#endif

bool has_zlib();

static std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "(unset)";
}

// Before main(), so that a listing needs it too.
[[gnu::constructor]] static void require_environment() {
  char directory[4096];
  if (!std::string(getcwd(directory, sizeof directory)).ends_with("/work here")) std::_Exit(3);
  if (variable("GREETING") != "hello there" || variable("ITEMS") != "z;a;b") std::_Exit(4);
  if (variable("HOME") != "(unset)" || variable("KEPT") != "Release") std::_Exit(5);
  if (variable("ASAN_OPTIONS").find("redzone=32") == std::string::npos) std::_Exit(6);
}

COPPICE_PROPERTY(runs_as_configured, (unused, coppice::gen::boolean())) {
  (void)unused;
  COPPICE_CHECK(has_zlib());
}
