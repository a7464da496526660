// Properties of libraries that have no compiler coverage.
#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>
#include <zlib.h>

#include <coppice/coppice.hpp>
#include <csignal>
#include <cstdlib>

#include "../binary/fixtures/subject.hpp"

extern "C" int static_lock(const std::uint8_t* values);

namespace gen = coppice::gen;
using Bytes = std::vector<std::uint8_t>;

namespace {

auto combinations() { return gen::vector(gen::integer<std::uint8_t>(0, 31), 7, 7); }

// As a library might do from a constructor. The thread inherits the mask.
[[gnu::constructor]] void start_deaf_thread() {
  if (std::getenv("DEAF_THREAD") == nullptr) return;
  sigset_t all;
  sigfillset(&all);
  sigset_t before;
  pthread_sigmask(SIG_BLOCK, &all, &before);
  static pthread_barrier_t started;
  pthread_barrier_init(&started, nullptr, 2);
  const auto wait = [](void*) -> void* {
    pthread_barrier_wait(&started);
    while (true) pause();
  };
  pthread_t thread;
  pthread_create(&thread, nullptr, wait, nullptr);
  pthread_barrier_wait(&started);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

// The status, and then what was inflated.
Bytes inflated(decltype(uncompress)* function, const Bytes& stream) {
  Bytes result(257);
  uLongf size = result.size() - 1;
  result[0] = static_cast<std::uint8_t>(function(&result[1], &size, stream.data(), stream.size()));
  return result;
}

}  // namespace

COPPICE_PROPERTY(shared_seven, (values, combinations())) { COPPICE_CHECK(subject_lock(values.data()) < 7); }
COPPICE_PROPERTY(static_seven, (values, combinations())) { COPPICE_CHECK(static_lock(values.data()) < 7); }

COPPICE_PROPERTY(password, (text, gen::string(5, 20))) { COPPICE_CHECK(subject_compare(text.c_str()) != 1); }

COPPICE_PROPERTY(on_a_thread, (values, combinations())) {
  const auto work = [](void* data) -> void* {
    return subject_lock(static_cast<std::uint8_t*>(data)) < 4 ? data : nullptr;
  };
  pthread_t thread;
  void* stayed_shut = nullptr;
  pthread_create(&thread, nullptr, work, values.data());
  pthread_join(thread, &stayed_shut);
  COPPICE_CHECK(stayed_shut != nullptr);
}

COPPICE_PROPERTY(throws, (values, combinations())) {
  const int depth = subject_lock(values.data());
  COPPICE_CHECK(subject_catch(-depth) == depth);
  subject_throw(3 - depth);
}

COPPICE_PROPERTY(crashes, (values, combinations())) {
  if (subject_lock(values.data()) >= 4) subject_read(nullptr);
}

// A second copy of zlib, in a namespace of its own, never holds a breakpoint.
COPPICE_PROPERTY(zlib_agrees, (stream, gen::bytes(0, 200))) {
  static const auto untouched = reinterpret_cast<decltype(uncompress)*>(
      dlsym(dlmopen(LM_ID_NEWLM, "libz.so.1", RTLD_NOW), "uncompress"));
  COPPICE_CHECK(untouched != &uncompress);
  COPPICE_CHECK(inflated(uncompress, stream) == inflated(untouched, stream));
}
