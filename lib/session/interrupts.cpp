#include "session/interrupts.hpp"

#include <atomic>
#include <csignal>

#include "base/units.hpp"

namespace coppice::detail {
namespace {

constexpr std::chrono::milliseconds interrupt_echo_time{100};

std::atomic<Clock::time_point> first_interrupt{};
std::atomic<bool> repeats_are_fatal = true;

void take_interrupt(int number) {
  if (!interrupted()) first_interrupt = Clock::now();
  if (!repeats_are_fatal || Clock::now() - first_interrupt.load() < interrupt_echo_time) return;
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = take_interrupt;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

void tolerate_repeated_interrupts() { repeats_are_fatal = false; }

bool interrupted() { return first_interrupt.load() != Clock::time_point(); }

}  // namespace coppice::detail
