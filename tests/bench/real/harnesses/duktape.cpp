// Compiles and runs a script in a heap of its own, within limits on instructions and memory.
#include <duktape.h>

#include <cstdlib>

#include "../harness.hpp"

namespace {

struct Allowance {
  int interrupts = 0;
  std::size_t bytes = 4 << 20;  // Over the whole execution: what is freed is not given back.
};

void* reallocate(void* user_data, void* block, duk_size_t size) {
  Allowance& left = *static_cast<Allowance*>(user_data);
  if (size > left.bytes) return nullptr;
  left.bytes -= size;
  return std::realloc(block, size);
}

void* allocate(void* user_data, duk_size_t size) { return reallocate(user_data, nullptr, size); }
void release(void* /*user_data*/, void* block) { std::free(block); }
void die(void* /*user_data*/, const char* /*message*/) { assert(!"a fatal error"); }

}  // namespace

// The scratch copy's duk_config.h names this as its timeout check.
extern "C" duk_bool_t has_timed_out(void* user_data) {
  constexpr int max_interrupts = 8;
  return ++static_cast<Allowance*>(user_data)->interrupts > max_interrupts ? 1 : 0;
}

void exercise(std::string_view data) {
  Allowance left;
  duk_context* context = duk_create_heap(allocate, reallocate, release, &left, die);
  if (duk_peval_lstring(context, data.data(), data.size()) == 0) duk_safe_to_string(context, -1);
  duk_destroy_heap(context);
}
