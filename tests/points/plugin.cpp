#include <cstddef>

extern "C" {

bool unlocks(const char* text, std::size_t size) {
  return size > 4 && text[0] == 'k' && text[1] == '#' && text[2] == '9' && text[3] == 'Q' && text[4] == '~';
}

#ifdef COPPICE_PROPERTY_TEST
// The low 21 bits of their addresses are the same.
[[gnu::aligned(1 << 21)]] int near_function() { return 1; }
[[gnu::aligned(1 << 21)]] int far_function() { return 2; }
#endif
}
