// A property that leaves the time of its latest execution in the file that CLOCK_FILE names.
#include <fcntl.h>
#include <sys/mman.h>

#include <chrono>
#include <coppice/coppice.hpp>
#include <cstdlib>

namespace {
std::chrono::steady_clock::time_point* latest_execution = nullptr;
}

COPPICE_SETUP() {
  const int file = open(std::getenv("CLOCK_FILE"), O_RDWR);
  latest_execution = static_cast<decltype(latest_execution)>(
      mmap(nullptr, sizeof *latest_execution, PROT_WRITE, MAP_SHARED, file, 0));
}

COPPICE_PROPERTY(property_0, (payload, coppice::gen::bytes(200, 200))) {
  *latest_execution = std::chrono::steady_clock::now();
}
