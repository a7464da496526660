// One of several independent shares of a search. Shards have different seeds and databases, and never meet.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "runner/project/database_choice.hpp"
#include "runner/system/command.hpp"
#include "session/test_binary.hpp"

namespace coppice::detail {

Parameter shard_parameter();
Parameter from_parameter();

// The seed itself without --shard.
std::uint64_t seed_for_shard(std::uint64_t seed, const Arguments& arguments);

// Where among `count` properties this shard starts, so that a short round still spreads over them all.
std::size_t first_for_shard(std::size_t count, const Arguments& arguments);

// The database to search with: a shard's own unless one is named, and with --from merged into it.
DatabaseChoice prepare_database(const Arguments& arguments, const TestBinary& binary);

// Writes that database to `path`. Throws Error.
void export_shard(const DatabaseChoice& choice, const TestBinary& binary, const std::string& path);

}  // namespace coppice::detail
