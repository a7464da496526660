// Every table has a key that means the same in every database, and of two rows with one key a merge keeps
// the greater. That is why merges commute and repeat harmlessly.
#include "corpus/schema.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace coppice::detail {
namespace {

struct SchemaColumn {
  std::string name;
  std::string type;
};

using SchemaColumns = std::vector<SchemaColumn>;

struct SchemaTable {
  std::string name;
  SchemaColumns key;
  SchemaColumns values;    // In the order in which a merge compares them.
  std::string options{};   // Of CREATE TABLE.
  std::string conflict{};  // What a merge does, if not keep the greater row.
};

SchemaColumns operator+(SchemaColumns left, const SchemaColumns& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

SchemaColumns columns_of(const char* type, const std::vector<std::string>& names) {
  SchemaColumns columns;
  for (const std::string& name : names) columns.push_back({name, type});
  return columns;
}

// Hashes are printed in commands and handed to git, so no database may smuggle anything else in.
SchemaColumns hex_column(const char* name) {
  return {{name, fmt::format("TEXT CHECK ({} NOT GLOB '*[^0-9a-f]*')", name)}};
}

std::vector<SchemaTable> schema_tables() {
  const auto texts = [](const std::vector<std::string>& names) { return columns_of("TEXT", names); };
  const auto integers = [](const std::vector<std::string>& names) { return columns_of("INTEGER", names); };
  const auto reals = [](const std::vector<std::string>& names) { return columns_of("REAL", names); };
  const auto blobs = [](const std::vector<std::string>& names) { return columns_of("BLOB", names); };
  const SchemaColumns property = texts({"target", "property"});
  const SchemaColumns revision = hex_column("commit_hash") + texts({"changes", "branch"});
  const SchemaColumns build = texts({"build_kind", "build_tree"});
  const SchemaColumns result{{"result", "TEXT CHECK (result IN ('failed', 'passed', 'stale'))"}};
  return {
      {"failures", hex_column("hash"),
       integers({"saved_at"}) + hex_column("shrunk_to") + property +
           texts({"kind", "message", "location", "identity", "stack", "output", "events", "input"}) +
           blobs({"tree"}) + integers({"executions_to_appear"}) + texts({"unlike_known"}) +
           hex_column("renamed_to")},
      {"outcomes", hex_column("hash") + revision + result + build, integers({"first_seen", "last_seen"}),
       ", WITHOUT ROWID",
       "first_seen = min(first_seen, excluded.first_seen), last_seen = max(last_seen, excluded.last_seen)"},
      {"passes", property + build + texts({"branch"}),
       integers({"recorded_at"}) + hex_column("commit_hash") +
           texts({"shape", "failing", "marks", "samples"})},
      {"runs", property + integers({"recorded_at"}),
       revision + texts({"status"}) + reals({"budget_seconds", "search_seconds"}) +
           integers({"executions", "replayed", "coverage", "corpus_size"}) + texts({"details"})},
      {"entries", property + texts({"hash"}),
       integers({"useful", "used_at", "size"}) + texts({"build"}) + blobs({"features", "tree"})},
      {"traces", property + hex_column("origin"), integers({"confirmed", "saved_at"}) + texts({"frames"})},
      {"costs", property + integers({"recorded_at"}) + texts({"frames"}),
       revision + reals({"seconds"}) + integers({"executions", "reached"})},
      {"keyframes", property + revision + texts({"build_kind"}),
       integers({"used_at"}) + hex_column("witnesses") + blobs({"frames"})},
  };
}

// In `pattern`, {0} is a column's name and {1} its type.
std::string column_list(const SchemaColumns& columns, const char* pattern = "{0}") {
  std::vector<std::string> parts;
  for (const SchemaColumn& column : columns) {
    parts.push_back(fmt::format(fmt::runtime(pattern), column.name, column.type));
  }
  return join(parts, ", ");
}

}  // namespace

std::string schema_sql() {
  std::string sql;
  for (const SchemaTable& table : schema_tables()) {
    sql += fmt::format("CREATE TABLE IF NOT EXISTS {} ({},\n  PRIMARY KEY ({})) STRICT{};\n", table.name,
                       column_list(table.key + table.values, "\n  {0} {1} NOT NULL"), column_list(table.key),
                       table.options);
  }
  return sql + fmt::format(
                   "CREATE INDEX IF NOT EXISTS failures_by_property ON failures (target, property);\n"
                   "CREATE INDEX IF NOT EXISTS outcomes_by_time ON outcomes (hash, first_seen) WHERE result "
                   "= 'failed';\n"
                   "CREATE INDEX IF NOT EXISTS entries_by_rank ON entries (target, property, useful DESC, "
                   "used_at DESC, "
                   "size, hash);\n"
                   "PRAGMA application_id = {}; PRAGMA user_version = {};",
                   schema_application_id, schema_version);
}

std::string migration_sql() {
  return concat(
      "DROP INDEX failures_by_property; DROP INDEX outcomes_by_time;"
      "ALTER TABLE failures RENAME TO failures_1; ALTER TABLE outcomes RENAME TO outcomes_1;",
      schema_sql(),
      "INSERT INTO failures SELECT *, 0, '', '' FROM failures_1; DROP TABLE failures_1;"
      "INSERT INTO outcomes SELECT hash, commit_hash, changes, branch, result, '', '', first_seen, last_seen "
      "FROM outcomes_1; DROP TABLE outcomes_1;");
}

std::vector<MergeRule> merge_rules() {
  std::vector<MergeRule> rules;
  for (const SchemaTable& table : schema_tables()) {
    const SchemaColumns all = table.key + table.values;
    const std::string keep_greater =
        fmt::format("({0}) = ({1}) WHERE ({1}) > ({0})", column_list(table.values),
                    column_list(table.values, "excluded.{0}"));
    rules.push_back(
        {fmt::format("SELECT {} FROM {}", column_list(all), table.name),
         fmt::format("INSERT INTO {} VALUES ({}) ON CONFLICT DO ", table.name, column_list(all, "?")),
         "UPDATE SET " + (table.conflict.empty() ? keep_greater : table.conflict)});
  }
  return rules;
}

}  // namespace coppice::detail
