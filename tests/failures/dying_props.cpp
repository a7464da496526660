// A property for each kind of death that needs no sanitizer, and for bugs that must be told apart.
#include <unistd.h>

#include <cassert>
#include <csignal>
#include <cstdio>
#include <stdexcept>

#include "planted.hpp"

struct Oddity {};

static int recurse(int depth) { return depth < 0 ? 0 : recurse(depth + 1) + 1; }

static void block_signals() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
}

PLANTED(fails_check) { COPPICE_CHECK(1 + 1 == 3); }
PLANTED(throws) { throw std::runtime_error("no good"); }
PLANTED(throws_oddity) { throw Oddity{}; }
PLANTED(segfaults) { *nowhere = 1; }
PLANTED(asserts) { assert(nowhere != nullptr); }
PLANTED(overflows) { recurse(0); }
PLANTED(is_killed) { raise(SIGKILL); }
PLANTED(segfaults_blocked) {
  block_signals();
  *nowhere = 1;
}
PLANTED(segfaults_handled) {
  std::signal(SIGSEGV, [](int) { _exit(9); });
  *nowhere = 1;
}
PLANTED(exits) { std::exit(0); }
PLANTED(exits_at_once) { _exit(0); }
PLANTED(exits_quickly) { std::quick_exit(4); }
PLANTED(hangs) {
  while (nowhere == nullptr) sleep_ms(1);
}
PLANTED(hangs_blocked) {
  block_signals();
  hangs();
}
PLANTED(spins) {
  while (nowhere == nullptr) continue;
}
PLANTED(peaks) { std::free(touched_block(12)); }
PLANTED(grows) {
  while (nowhere == nullptr) {
    touched_block(2);
    sleep_ms(1);
  }
}
PLANTED(asks_too_much) { somewhere = ::operator new (std::size_t{1} << 60); }

COPPICE_SETUP() {
  const char* asked = std::getenv("SETUP");
  const std::string_view what = asked != nullptr ? asked : "";
  if (what == "crash") segfaults();
  if (what == "throw") throws();
  if (what == "check") fails_check();
  if (what == "assume") COPPICE_ASSUME(what.empty());
  if (what == "hang") hangs();
}

OF_NUMBER(five_bugs) {
  if (n >= 900) throw std::runtime_error("first");
  if (n >= 700) throw std::runtime_error("second");
  if (n >= 500) *nowhere = 1;
  if (n >= 300) *nowhere = 2;
  COPPICE_CHECK(n < 100);
}

static void first_caller() { segfaults(); }
static void second_caller() { segfaults(); }

OF_NUMBER(two_callers) {
  if (n >= 600) first_caller();
  if (n >= 300) second_caller();
}

OF_NUMBER(exits_with_input) {
  if (n >= 7) std::exit(n % 100);
}

struct ThrowsWithin {
  ~ThrowsWithin() {
    try {
      throws_oddity();
    } catch (const Oddity&) {
      somewhere = this;
    }
  }
};

OF_NUMBER(throws_while_unwinding) {
  const ThrowsWithin guard;
  if (n >= 10) throws();
}

// A common bug of the kind that KNOWN names, and a rare check behind it.
OF_NUMBER(rare_behind_common) {
  COPPICE_CHECK(n != 777);
  if (n % 10 != 3) return;
  const std::string_view kind = std::getenv("KNOWN");
  if (kind == "check") fails_check();
  if (kind == "exception") throws();
  if (kind == "crash") segfaults();
  if (kind == "exit") exits();
  if (kind == "memory") peaks();
  if (kind == "timeout") hangs();
}
