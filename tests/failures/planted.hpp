// How the properties of these tests plant a bug.
#pragma once

#include <chrono>
#include <coppice/coppice.hpp>
#include <cstdlib>
#include <cstring>
#include <thread>

namespace gen = coppice::gen;

// Calls `bug` for a list with two elements of 100 or more, so the minimal input is [100, 100]. It does so on
// another thread if ON_THREAD is set.
inline void strike(const std::vector<int>& numbers, void (*bug)()) {
  int large = 0;
  for (const int number : numbers) large += number >= 100 ? 1 : 0;
  if (large < 2) return;
  if (std::getenv("ON_THREAD") == nullptr) return bug();
  std::thread(bug).join();
}

#define PLANTED(name)                                                                              \
  static void name();                                                                              \
  COPPICE_PROPERTY(name, (numbers, gen::vector(gen::integer(0, 1000)))) { strike(numbers, name); } \
  static void name()

#define OF_NUMBER(name) COPPICE_PROPERTY(name, (n, gen::integer(0, 1000)))

inline void sleep_ms(int milliseconds) {
  std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
}

inline int* volatile nowhere = nullptr;
inline void* volatile somewhere = nullptr;

inline void* touched_block(std::size_t megabytes) {
  somewhere = std::malloc(megabytes << 20);
  return std::memset(somewhere, 1, megabytes << 20);
}
