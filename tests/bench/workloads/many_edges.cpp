// Over 100,000 edges, of which an execution touches about 25. A tool that scans every counter slows down
// here.
#include <array>
#include <utility>

#include "workload.hpp"

namespace {

constexpr std::uint32_t part_count = 2000;
constexpr std::uint32_t branches_per_part = 25;  // Two edges each.

volatile std::uint32_t sink;
// Few, so that the corpus stays small. Volatile, so that the compiler keeps the others.
volatile std::uint32_t reachable_parts = 4;

template <std::uint32_t Part>
void part(std::uint32_t bits) {
#pragma clang loop unroll(full)
  for (std::uint32_t bit = 0; bit < branches_per_part; ++bit) {
    if ((bits >> bit & 1) != 0) sink = Part;
  }
}

template <std::uint32_t... Parts>
constexpr auto table_of(std::integer_sequence<std::uint32_t, Parts...>) {
  return std::array<void (*)(std::uint32_t), sizeof...(Parts)>{part<Parts>...};
}

constexpr auto parts = table_of(std::make_integer_sequence<std::uint32_t, part_count>());

}  // namespace

void exercise(std::uint32_t a, std::uint32_t b) { parts[a % reachable_parts](b); }
