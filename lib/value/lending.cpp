#include "value/lending.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/error.hpp"
#include "coppice/detail/views.hpp"

namespace coppice::detail {
namespace {

struct Loan {
  Loan* earlier;
  void* block;
  void* elements;
  std::size_t made;
  void (*destroy)(void*, std::size_t);
};

Loan* latest_loan = nullptr;

// Not operator new, which the user may count or make fail.
void* allocate(std::size_t bytes, std::size_t alignment) {
  void* block = nullptr;
  if (posix_memalign(&block, std::max(alignment, sizeof(void*)), bytes) != 0)
    throw Error("there is no memory for a view's elements");
  return block;
}

}  // namespace

Lent lend(std::size_t count, std::size_t size, std::size_t alignment, void (*destroy)(void*, std::size_t)) {
  // Sanitizers round an empty block up, so an empty view points at the end of one.
  const std::size_t padding = count == 0 ? alignment : 0;
  auto* const block = static_cast<std::byte*>(allocate(count * size + padding, alignment));
  latest_loan =
      ::new (allocate(sizeof(Loan), alignof(Loan))) Loan{latest_loan, block, block + padding, 0, destroy};
  return {latest_loan->elements, latest_loan->made};
}

void recall_lent() {
  while (Loan* const loan = latest_loan) {
    latest_loan = loan->earlier;
    loan->destroy(loan->elements, loan->made);
    std::free(loan->block);
    std::free(loan);
  }
}

}  // namespace coppice::detail
