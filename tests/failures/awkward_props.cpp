// Properties that misbehave towards their worker, keep state, or test next to nothing.
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>

#include "planted.hpp"

OF_NUMBER(passes) { COPPICE_CHECK(n <= 1000); }

OF_NUMBER(chatters) {
  std::printf("out %d\n", n);
  std::fprintf(stderr, "%s\nerr %d\n", std::string(100'000, '.').c_str(), n);
  if (n >= 990) *nowhere = 1;
}

OF_NUMBER(closes_output) {
  for (int file = 0; file < 20; ++file) close(file);
  COPPICE_CHECK(n < 500);
}

constexpr int workers_socket = 200;

OF_NUMBER(closes_socket) { close(workers_socket); }

OF_NUMBER(scribbles_on_socket) {
  COPPICE_CHECK(write(workers_socket, "{}\n{\"ty", 7) == 7);
  COPPICE_CHECK(n < 500);
}

OF_NUMBER(long_message) {
  if (n >= 500) throw std::string(1'000'000, 'x');
}

// One child returns from the body, and one stays and holds the worker's files.
OF_NUMBER(forks) {
  const pid_t child = fork();
  if (child == 0) return;
  waitpid(child, nullptr, 0);
  if (n < 500) return;
  if (fork() == 0) pause();
  *nowhere = 1;
}

static int crash_from_500(int n) { return n >= 500 ? *nowhere : n; }

COPPICE_PROPERTY(crashes_in_map, (n, gen::map(gen::integer(0, 1000), crash_from_500))) {}
COPPICE_PROPERTY(crashes_in_filter, (n, gen::filter(gen::integer(0, 1000), crash_from_500))) {}

OF_NUMBER(assumes_on_thread) {
  std::thread([&] { COPPICE_ASSUME(n % 10 != 0); }).join();
  COPPICE_CHECK(n < 990);
}

OF_NUMBER(crashes_after_assuming) {
  try {
    COPPICE_ASSUME(n < 500);
  } catch (...) {
    *nowhere = 1;
  }
}

static int calls = 0;

OF_NUMBER(fails_on_third_call) { COPPICE_CHECK(++calls != 3); }

OF_NUMBER(needs_two_before) {
  static int stage = 0;
  if (stage == 0 && n >= 900) stage = 1;
  if (stage == 1 && n >= 300 && n < 400) stage = 2;
  if (stage == 2 && n >= 600 && n < 700) *nowhere = 0;
}

// Only the input just before matters.
COPPICE_PROPERTY(stale_cache, (source, gen::source())) {
  static std::string last;
  const std::string text = source.draw("text", gen::string());
  const bool is_stale = last.size() >= 3 && text.size() == 1;
  last = text;
  COPPICE_CHECK(!is_stale);
}

OF_NUMBER(fails_once_a_process) {
  if (n >= 500) COPPICE_CHECK(++calls > 1);
}

OF_NUMBER(stays_broken) {
  if (n >= 500) calls = 1;
  COPPICE_CHECK(calls == 0);
}

// Counts in a file, so it fails in every second process.
OF_NUMBER(fails_every_other_time) {
  if (n < 500) return;
  const int file = open(std::getenv("SCRATCH_FILE"), O_WRONLY | O_CREAT | O_APPEND, 0600);
  const off_t count = write(file, "x", 1) == 1 ? lseek(file, 0, SEEK_CUR) : 0;
  close(file);
  COPPICE_CHECK(count % 2 == 0);
}

OF_NUMBER(crashes_in_background) {
  if (++calls == 50) std::thread([] { *nowhere = 1; }).detach();
}

struct Half {
  int told = 0;
  int untold = 0;
};
COPPICE_DERIVE(Half, told)

COPPICE_PROPERTY(derives_half, (half, gen::map(gen::integer(0, 1000), [](int n) { return Half{n, n}; }))) {
  COPPICE_CHECK(half.untold < 500);
}

OF_NUMBER(creeps) { touched_block(1); }

OF_NUMBER(is_late) {
  close(open(std::getenv("SCRATCH_FILE"), O_WRONLY | O_CREAT, 0600));
  sleep_ms(300);
}

struct Spacious {
  std::array<char, 16 << 20> bytes;
};

COPPICE_PROPERTY_F(Spacious, has_room, (n, gen::integer(0, 1000))) {
  COPPICE_CHECK(bytes[static_cast<std::size_t>(n)] == 0);
}

static void throw_past_noexcept() noexcept { (void)std::vector<int>().at(1); }

OF_NUMBER(child_terminates) {
  const pid_t child = fork();
  if (child == 0) throw_past_noexcept();
  int status = 0;
  waitpid(child, &status, 0);
  COPPICE_CHECK(n >= 0 && WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
}

OF_NUMBER(slow_then_hangs) {
  if (n < 500) return sleep_ms(n >= 2 ? 70 : 0);
  pause();
}

// Says that it has begun, so that a test can interrupt it.
OF_NUMBER(announces_and_hangs) {
  close(open(std::getenv("SCRATCH_FILE"), O_WRONLY | O_CREAT, 0600));
  pause();
}

COPPICE_PROPERTY(shrinks_slowly, (numbers, gen::vector(gen::integer(0, 1000), 50, 100))) {
  sleep_ms(100);
  COPPICE_CHECK(numbers[0] == numbers[1]);
}

COPPICE_PROPERTY(accepts_a_tenth, (n, gen::any<std::uint64_t>())) {
  COPPICE_ASSUME((n + 1) * 0x9e3779b97f4a7c15 % 1000003 % 10 == 0);
}

OF_NUMBER(assumes_nothing) { COPPICE_ASSUME(n < 0); }

COPPICE_PROPERTY(filters_nothing, (n, gen::filter(gen::integer(0, 1000), [](int n) { return n < 0; }))) {}

// Each runner that is given another WANTED finds a failure of its own.
COPPICE_PROPERTY(finds_wanted, (n, gen::integer(0, 1'000'000))) {
  COPPICE_CHECK(n != std::atoi(std::getenv("WANTED")));
}

enum class Colour { red, green };
COPPICE_DERIVE_ENUM(Colour, red, green)

COPPICE_PROPERTY(reads_example, (size, gen::any<std::uint8_t>()), (colour, gen::any<Colour>()),
                 (name, gen::string())) {
  COPPICE_CHECK(!(size == 200 && colour == Colour::green && name == "café"));
}
