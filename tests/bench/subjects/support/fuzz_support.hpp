// Decoding shorthands and the libFuzzer entry points.
#pragma once

#include <fuzzer/FuzzedDataProvider.h>

#include <cstdint>
#include <vector>

#include "probe.hpp"

using Source = FuzzedDataProvider;

inline std::uint8_t u8(Source& s) { return s.ConsumeIntegral<std::uint8_t>(); }
inline std::uint16_t u16(Source& s) { return s.ConsumeIntegral<std::uint16_t>(); }
inline std::uint32_t u32(Source& s) { return s.ConsumeIntegral<std::uint32_t>(); }
inline std::uint64_t u64(Source& s) { return s.ConsumeIntegral<std::uint64_t>(); }
inline std::uint8_t upto(Source& s, std::uint8_t max) {
  return s.ConsumeIntegralInRange<std::uint8_t>(0, max);
}

// Decodes elements until the bytes run out: for the last list of an input.
template <class Decode>
auto rest(Source& s, std::size_t max, Decode decode) {
  std::vector<decltype(decode(s))> out;
  while (out.size() < max && s.remaining_bytes() > 0) out.push_back(decode(s));
  return out;
}

// Decodes a count, then that many elements: for a list that something follows.
template <class Decode>
auto counted(Source& s, std::uint8_t max, Decode decode) {
  std::vector<decltype(decode(s))> out;
  for (int left = upto(s, max); left > 0; --left) out.push_back(decode(s));
  return out;
}

#define FUZZ_MAIN(decode)                                                             \
  extern "C" int LLVMFuzzerInitialize(int*, char***) {                                \
    probe::start();                                                                   \
    return 0;                                                                         \
  }                                                                                   \
  extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) { \
    Source source(data, size);                                                        \
    probe::test(decode(source));                                                      \
    return 0;                                                                         \
  }
