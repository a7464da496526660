// One SQLite connection, with statements and transactions that throw Error in a user's terms.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/json.hpp"
#include "base/revision.hpp"

namespace SQLite {  // NOLINT(readability-identifier-naming)
class Database;
class Statement;
}  // namespace SQLite

namespace coppice::detail {

Timestamp timestamp_now();

class Database {
 public:
  enum class Access : std::uint8_t { read_write, read_only };

  static constexpr const char* in_memory = ":memory:";

  // Creates a database that is missing and migrates an older one. With read-only access the file stays as it
  // is.
  Database(std::string path, Access access);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  const std::string& path() const { return path_; }
  bool is_read_only() const { return read_only_; }

  void execute(const std::string& sql);
  [[noreturn]] void refuse_as_damaged(std::string_view reason) const;

 private:
  friend class Query;
  friend class Transaction;

  void connect(Access access);
  std::int64_t stored_version();  // 0 for an empty file.
  void migrate_in_a_copy();
  void enable_write_ahead_log();
  template <class Action>
  auto explaining_errors(Action action) const;

  std::string path_;
  bool read_only_ = false;
  bool is_out_of_room_ = false;
  std::unique_ptr<SQLite::Database> connection_;
};

struct Blob {
  std::string_view bytes;
};

// Parameters are bound, and columns read, from left to right. A PropertyKey stands for two of them
// (target, property), as does a Build, and a Revision for three (commit_hash, changes, branch).
class Query {
 public:
  Query(Database& database, const std::string& sql);
  Query(const Query&) = delete;
  Query& operator=(const Query&) = delete;
  ~Query();

  template <class... Values>
  Query& with(const Values&... values) {
    restart();
    (bind(values), ...);
    return *this;
  }
  Query& with_row_of(const Query& source);

  bool next();  // Runs as far as the next row.
  void run();

  std::string text();  // Or a blob.
  std::int64_t integer();
  std::uint64_t count() { return static_cast<std::uint64_t>(integer()); }
  double real();
  Json json();
  std::vector<std::string> texts();  // From a JSON array.
  PropertyKey key() { return {text(), text()}; }
  Build build() { return {text(), text()}; }
  Revision revision() { return {text(), text(), text()}; }

 private:
  void restart();
  void bind(const std::string& text);
  void bind(Blob blob);
  void bind(double number);
  void bind(const PropertyKey& key);
  void bind(const Revision& revision);
  void bind(const Build& build);
  void bind(const std::vector<std::string>& texts);
  void bind(std::integral auto number) { bind_integer(static_cast<std::int64_t>(number)); }
  void bind_integer(std::int64_t number);

  Database& database_;
  std::unique_ptr<SQLite::Statement> statement_;
  int parameter_ = 0;
  int column_ = 0;
};

// Rolls back unless committed.
class Transaction {
 public:
  enum class Mode : std::uint8_t {
    read,           // Several queries see one state.
    write,          // Survives the death of the process.
    durable_write,  // Survives a power cut too.
  };

  explicit Transaction(Database& database, Mode mode = Mode::write);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void commit();

 private:
  Database& database_;
  bool open_ = true;
};

// Deletes a property's rows of `table` beyond the first `count` in `order`.
void keep_first_rows(Database& database, std::string_view table, const PropertyKey& key,
                     std::string_view order, std::size_t count);

}  // namespace coppice::detail
