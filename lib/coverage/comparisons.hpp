// What the code under test compared. Equal operands always count as a hit; the rest is recorded only in
// executions that ask for it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace coppice::detail {

struct NumberPair {
  std::uint64_t left;
  std::uint64_t right;
  std::uint32_t slot;
  std::uint8_t width;  // In bytes.
  bool left_is_constant;
};

struct ByteOperand {
  std::uint8_t compared;  // Bytes that took part.
  std::uint8_t size;      // More than that if it is a literal, which is kept whole.
  bool is_literal;
  std::array<char, 64> bytes;

  std::string_view text() const { return {bytes.data(), size}; }
};

struct BytePair {
  ByteOperand left;
  ByteOperand right;
};

class Comparisons {
 public:
  enum Watch : std::uint8_t { nothing_more = 0, operands = 1, closeness = 2, guards = 4, near_misses = 8 };

  std::uint8_t watching;
  std::uint8_t in_every_body;  // What is watched besides.
  bool ignores_numbers;        // Those from the compiler's instrumentation, which may be switched off.

  void start(std::uint8_t watch) {
    watching = watch;
    closer_count_ = 0;
    broken_guard_.width = 0;
    if ((watch & operands) != 0) forget();
  }

  // Unequal operands, each pair once.
  std::span<const NumberPair> numbers() const { return {numbers_.data(), number_count_}; }
  std::span<const BytePair> byte_strings() const { return {byte_pairs_.data(), byte_pair_count_}; }

  // The slots whose operands came closer than they ever had.
  std::span<const std::uint32_t> closer() const { return {closer_.data(), closer_count_}; }
  void stop_measuring(std::uint32_t slot);  // Its operands have been equal.

  // A guard is a comparison of two variables that an input always passes, as of a length or a checksum.
  void mark_guards(std::span<const std::uint32_t> slots, bool marked);
  const NumberPair* broken_guard() const { return broken_guard_.width != 0 ? &broken_guard_ : nullptr; }

  void watch_numbers(const NumberPair& pair);
  void watch_bytes(const BytePair& pair);

 private:
  void forget();
  bool is_new(std::uint64_t hash);

  // A loop can make thousands of pairs at one site. It gets the last few, as those ended it.
  static constexpr std::uint8_t pairs_per_site = 16;

  struct SiteLog {
    std::uint32_t hash;
    std::uint32_t count;
    std::array<std::uint16_t, pairs_per_site> places;
  };

  std::uint32_t generation_;
  std::array<std::uint32_t, 8192> seen_;
  std::array<std::uint16_t, 8192>
      site_places_;  // By hash. Logs are packed, so that a small program touches few pages.
  std::array<SiteLog, 8192> sites_;
  std::uint32_t site_count_;
  std::array<NumberPair, 16384> numbers_;
  std::uint32_t number_count_;
  std::array<BytePair, 1024> byte_pairs_;
  std::uint32_t byte_pair_count_;
  NumberPair broken_guard_;  // The first.
  std::array<bool, 1U << 16> is_guard_;
  std::array<std::uint32_t, 64> closer_;
  std::uint32_t closer_count_;
  std::array<std::uint16_t, 1U << 20> best_closeness_;
};

[[gnu::visibility("hidden")]] extern Comparisons comparisons;

}  // namespace coppice::detail
