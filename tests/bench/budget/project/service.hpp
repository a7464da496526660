// A service is a dialogue of several stages. At each, one request in `fan` moves it on.
#pragma once

struct Service {
  unsigned depth;
  unsigned fan;
  unsigned work;                                      // Rounds of hashing for each request.
  unsigned key;                                       // Decides which requests are the right ones.
  bool (*handles)(unsigned stage, unsigned payload);  // False is a bug.
};

// Comparison operands reveal nothing of what goes into it.
inline unsigned scramble(unsigned a, unsigned b) {
  unsigned long long bits = (static_cast<unsigned long long>(a) << 32 | b) * 0x9e3779b97f4a7c15ULL;
  bits = (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9ULL;
  return static_cast<unsigned>(bits >> 32);
}

// No two numbers give the same result. It is never inlined, so a branch that calls it stays a branch.
[[gnu::noinline]] inline unsigned rehash(unsigned bits) {
  bits = (bits ^ bits >> 16) * 0x7feb352dU;
  return (bits ^ bits >> 15) * 0x846ca68bU;
}
