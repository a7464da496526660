#include <cstdio>

[[gnu::constructor]] static void announce() { std::puts("the announcer is linked"); }
