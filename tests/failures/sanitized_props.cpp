// Bugs that only a sanitizer sees.
#include <unistd.h>

#include <climits>

#include "planted.hpp"

static volatile int largest = INT_MAX;

PLANTED(overflows_integer) { largest = largest + 1; }

#ifdef WITH_ADDRESS_SANITIZER

static int* make_block() { return new int[4]; }
static void drop_block(const int* block) { delete[] block; }
[[gnu::noinline]] static void drop_with_free(void* block) {
  somewhere = block;
  std::free(somewhere);
}
static int recurse(int depth) { return depth < 0 ? 0 : recurse(depth + 1) + 1; }

PLANTED(overflows_heap) { make_block()[4 + largest % 1] = 1; }
PLANTED(uses_freed) {
  int* block = make_block();
  drop_block(block);
  largest = *block;
}
// A small quarantine would have let the block go, and the last allocations would have taken it.
PLANTED(uses_long_freed) {
  constexpr std::size_t size = 4096;
  auto* block = static_cast<int*>(std::malloc(size));
  drop_with_free(block);
  for (int i = 0; i < 6000; ++i) drop_with_free(std::malloc(size));
  std::vector<std::vector<char>> taken(3000, std::vector<char>(size));
  largest = *block;
}
PLANTED(uses_freed_in_silence) {
  close(STDERR_FILENO);
  uses_freed();
}
PLANTED(overflows_stack) { recurse(0); }
PLANTED(leaks) { make_block(); }
PLANTED(peaks) {
  void* blocks[4];
  for (void*& block : blocks) block = touched_block(6);
  for (void* block : blocks) std::free(block);
}
PLANTED(reserves) {
  somewhere = std::malloc(80 << 20);
  std::free(somewhere);
}

static std::vector<int*> cache;

OF_NUMBER(leaks_behind_cache) {
  cache.push_back(new int(n));
  if (n * 7919 % 1009 == 500) make_block();
}

OF_NUMBER(fills_cache) { cache.push_back(new int(n)); }

OF_NUMBER(leaks_predecessor) { somewhere = make_block(); }

OF_NUMBER(leaks_unlike_predecessor) {
  static int last = -1;
  if (std::exchange(last, n) != n) somewhere = make_block();
}

OF_NUMBER(leaks_when_discarded) {
  cache.push_back(new int(n));
  int* block = make_block();
  COPPICE_ASSUME(n % 2 == 0);
  drop_block(block);
}

OF_NUMBER(two_leaks) {
  if (n >= 300) make_block();
  if (n >= 600) largest = *new int(1);
}

OF_NUMBER(churns) {
  for (int i = 0; i < 40; ++i) std::free(touched_block(1));
}

// No property is to blame for these.
static const bool leaked_at_start = make_block() != nullptr;
COPPICE_SETUP() {
  if (leaked_at_start) make_block();
}

#endif
