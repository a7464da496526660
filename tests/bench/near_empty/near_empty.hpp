// Coppice and libFuzzer both call this.
#pragma once

#include <cstddef>
#include <cstdint>

void exercise(std::uint32_t a, std::uint32_t b);
