// Reports an AFL++ run through a shared file, named by TALLY_FILE. afl-fuzz spreads executions over many
// processes and publishes its own counts, and its crashes, only now and then.
//
// This file is not instrumented. The libFuzzer harness is compiled with -D_exit=tally_find, and linked with
// --wrap=LLVMFuzzerTestOneInput.
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

namespace {

struct Tally {
  std::uint64_t executions;
  std::uint64_t found;
};

Tally* map_tally() {
  const char* path = std::getenv("TALLY_FILE");
  const int file = path ? open(path, O_RDWR) : -1;
  void* memory = mmap(nullptr, sizeof(Tally), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (memory == MAP_FAILED) std::abort();
  return static_cast<Tally*>(memory);
}

Tally* const tally = map_tally();

}  // namespace

extern "C" int __real_LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

extern "C" int __wrap_LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  ++tally->executions;
  return __real_LLVMFuzzerTestOneInput(data, size);
}

// Blocking here leaves afl-fuzz idle, so its CPU time stands still until the benchmark has read it.
extern "C" [[noreturn]] void tally_find(int) {
  tally->found = 1;
  for (;;) pause();
}
