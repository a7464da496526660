/* A libFuzzer harness. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static int has_bugs;

int LLVMFuzzerInitialize(int* argc, char*** argv) {
  (void)argc;
  (void)argv;
  has_bugs = getenv("BUGS") != NULL;
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size < 4) return -1;
  if (has_bugs && memcmp(data, "\x89PNG", 4) == 0) abort();
  return 0;
}
