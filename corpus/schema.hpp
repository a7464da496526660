// The tables of the database, and how two rows with one key are joined. docs/database.md explains them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace coppice::detail {

constexpr std::int64_t schema_application_id = 0x436F7070;  // "Copp"
constexpr std::int64_t schema_version = 2;

std::string schema_sql();
std::string migration_sql();  // From schema 1.

// Rows of `select` on one database are the parameters of `insert` on another.
struct MergeRule {
  std::string select;
  std::string insert;  // Up to "ON CONFLICT DO".
  std::string join;    // What follows that in a merge.
};

std::vector<MergeRule> merge_rules();

}  // namespace coppice::detail
