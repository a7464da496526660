// A test binary that dies before main(), with words that mean something to CMake.
#include <cstdio>
#include <cstdlib>

[[gnu::constructor]] static void give_up() {
  std::fputs("no licence; \"giving\" ${up} ]]\n", stderr);
  std::_Exit(1);
}
