// Coppice's readers and writers as code under test. They are a second, instrumented copy in a namespace of
// its own, so they share neither a heap nor an Error with the engine that tests them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace loader {

using Scalars =
    std::tuple<double, float, std::int64_t, std::uint64_t, std::string, std::vector<std::uint8_t>>;

std::string store(const Scalars& scalars);
Scalars restore(std::string_view text);

// Each gives nothing for a text that is refused with an Error.
std::optional<std::string> rewrite_example(std::string_view bytes);
std::optional<double> parse_seconds(std::string_view text);
std::optional<std::uint64_t> parse_bytes(std::string_view text);

}  // namespace loader
