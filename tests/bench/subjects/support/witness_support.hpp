// The entry point of a set's witnesses.
#pragma once

#include <algorithm>
#include <cstdio>
#include <initializer_list>

template <class Input>
bool shows_bug(const char* name, const Input& input) {
  const bool ok = !holds(input, true) && holds(input, false);
  std::printf("%-16s %s\n", name, ok ? "ok" : "WRONG");
  return ok;
}

#define WITNESS(subject) shows_bug(#subject, subjects::subject::witness())

#define WITNESS_MAIN(...)                                          \
  int main() {                                                     \
    const std::initializer_list<bool> results{__VA_ARGS__};        \
    return std::count(results.begin(), results.end(), false) != 0; \
  }
