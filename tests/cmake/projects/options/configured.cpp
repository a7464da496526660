#include <unistd.h>

#include <coppice/coppice.hpp>
#include <cstdlib>
#include <string>

#if !defined(NDEBUG) || !(defined(__SANITIZE_ADDRESS__) || defined(__clang__))
#error "KEEP_NDEBUG or SANITIZERS had no effect"
#endif

bool has_zlib();

COPPICE_PROPERTY(runs_as_configured, (unused, coppice::gen::boolean())) {
  (void)unused;
  char directory[4096];
  COPPICE_CHECK(std::string(getcwd(directory, sizeof directory)).ends_with("/work here"));
  COPPICE_CHECK(std::string(std::getenv("GREETING")) == "hello there");
  COPPICE_CHECK(has_zlib());
}
