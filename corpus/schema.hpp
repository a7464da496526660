// The tables of the database, and how two rows with one key are joined. docs/database.md explains them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace coppice::detail {

constexpr std::int64_t schema_application_id = 0x436F7070;  // "Copp"
constexpr std::int64_t schema_version = 1;

std::string schema_sql();

// Rows of `select` on one database are the parameters of `insert` on another.
struct MergeRule {
  std::string select;
  std::string insert;
};

std::vector<MergeRule> merge_rules();

}  // namespace coppice::detail
