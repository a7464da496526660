// Opens databases safely: beside other processes, read-only, or of unknown origin.
#include "corpus/database.hpp"

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>

#include <SQLiteCpp/Backup.h>
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "corpus/schema.hpp"

namespace coppice::detail {
namespace {

// Long enough to outwait another process's merge or gc of a large database.
constexpr int busy_timeout_ms = 60'000;

constexpr const char* read_only_advice =
    "is read-only; make it writable, or name another with --db or COPPICE_DB";

const char* advice_for(int code) {
  switch (code & 0xFF) {
    case SQLITE_FULL: return "cannot grow; free some disk space";
    case SQLITE_IOERR: return "cannot be read or written; check the disk and its free space";
    case SQLITE_READONLY: return read_only_advice;
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
    case SQLITE_PROTOCOL: return "stays locked by another process; try again when that has ended";
    case SQLITE_CANTOPEN:
    case SQLITE_PERM: return "cannot be opened; check the path and its permissions";
    case SQLITE_NOMEM:
    case SQLITE_TOOBIG: return "cannot hold a value this large; make the input smaller";
    case SQLITE_CONSTRAINT: return "refused a malformed row; check where the row came from";
    default: return "is corrupt or is not Coppice's; move it away, or name another";
  }
}

// The mode is honoured for root too, which is who many CI jobs run as.
bool is_write_protected(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 &&
         ((status.st_mode & 0222) == 0 || access(path.c_str(), W_OK) != 0);
}

std::string sqlite_uri(const std::string& absolute_path) {
  std::string uri = "file://";
  for (const char letter : absolute_path) {
    const bool reserved = letter == '%' || letter == '?' || letter == '#';
    uri += reserved ? '%' + to_hex({&letter, 1}) : std::string(1, letter);
  }
  return uri;
}

// Whoever made the file, it holds rows and nothing that runs.
void distrust_schema(sqlite3* connection) {
  sqlite3_db_config(connection, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  for (const int option :
       {SQLITE_DBCONFIG_TRUSTED_SCHEMA, SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_ENABLE_VIEW}) {
    sqlite3_db_config(connection, option, 0, nullptr);
  }
  sqlite3_drop_modules(connection, nullptr);
}

}  // namespace

Timestamp timestamp_now() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
}

template <class Action>
auto Database::explaining_errors(Action action) const {
  try {
    return action();
  } catch (const SQLite::Exception& error) {
    throw Error(concat("the database ", printable(path_), ' ', advice_for(error.getErrorCode()),
                       " (SQLite: ", excerpt(error.what(), 200), ')'));
  }
}

Database::Database(std::string path, Access access) : path_(std::move(path)) {
  explaining_errors([&] { connect(access); });
  distrust_schema(connection_->getHandle());
  Transaction reading(*this, Transaction::Mode::read);
  const std::int64_t version = stored_version();
  reading.commit();
  if (read_only_ && version == 0) refuse_as_damaged("it is empty");
  if (read_only_ && version < schema_version) migrate_in_a_copy();
  if (read_only_) return;

  explaining_errors([&] { enable_write_ahead_log(); });
  if (version == schema_version) return;
  Transaction changing(*this);
  if (const std::int64_t now = stored_version();
      now < schema_version)  // Another process may have been first.
    execute(now == 0 ? schema_sql() : migration_sql());
  changing.commit();
}

void Database::migrate_in_a_copy() {
  explaining_errors([&] {
    auto copy = std::make_unique<SQLite::Database>(in_memory, SQLITE_OPEN_READWRITE);
    SQLite::Backup(*copy, *connection_).executeStep();
    connection_ = std::move(copy);
  });
  distrust_schema(connection_->getHandle());
  execute(migration_sql() + "PRAGMA query_only = true");
}

Database::~Database() = default;

void Database::connect(Access access) {
  std::string uri = in_memory;
  if (path_ != in_memory) {
    const std::filesystem::path file = std::filesystem::absolute(path_);
    const bool is_protected = is_write_protected(file) || is_write_protected(file.parent_path());
    read_only_ = is_protected || access == Access::read_only;
    if (!read_only_) make_parent_folders(file);
    uri = sqlite_uri(file);
    // Otherwise SQLite needs to make its log files: it cannot in a protected folder, and beside a protected
    // file they would stay behind, protected too.
    if (is_protected && ::access((path_ + "-wal").c_str(), F_OK) != 0) uri += "?immutable=1";
  }
  const int mode = read_only_ ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
  connection_ =
      std::make_unique<SQLite::Database>(uri, mode | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, busy_timeout_ms);

  // Even a reader makes an index of the log on disk. Without room for that, it can keep one in memory.
  const int code = connection_->tryExec("PRAGMA schema_version");
  if (read_only_ || (code != SQLITE_IOERR && code != SQLITE_FULL && code != SQLITE_CANTOPEN)) return;
  connection_.reset();
  read_only_ = is_out_of_room_ = true;
  std::error_code no_log;
  const bool has_log = std::filesystem::file_size(path_ + "-wal", no_log) > 0 && !no_log;
  connection_ = std::make_unique<SQLite::Database>(uri + (has_log ? "?readonly_shm=1" : "?immutable=1"),
                                                   SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, busy_timeout_ms);
}

std::int64_t Database::stored_version() {
  const auto number = [&](const char* sql) {
    Query query(*this, sql);
    return query.next() ? query.integer() : 0;
  };
  const std::int64_t application = number("PRAGMA application_id");
  const std::int64_t version = number("PRAGMA user_version");
  if (application == 0 && version == 0 && number("SELECT count(*) FROM sqlite_schema") == 0) return 0;
  if (application != schema_application_id) refuse_as_damaged("another program made it");
  if (version > schema_version) {
    throw Error(concat("the database ", printable(path_), " was written by a newer Coppice (schema ", version,
                       "; this one reads ", schema_version, "); upgrade Coppice, or name another"));
  }
  if (version < 1) refuse_as_damaged("it has no schema version");
  return version;
}

// Changing the journal mode ignores the busy timeout, so it fails when several processes create one file.
void Database::enable_write_ahead_log() {
  constexpr int pause_ms = 2;
  for (int waited_ms = 0;; waited_ms += pause_ms) {
    const int code = connection_->tryExec("PRAGMA synchronous = NORMAL; PRAGMA journal_mode = WAL");
    if (code != SQLITE_BUSY || waited_ms >= busy_timeout_ms) return connection_->check(code);
    sqlite3_sleep(pause_ms);
  }
}

void Database::execute(const std::string& sql) {
  explaining_errors([&] { connection_->exec(sql); });
}

void Database::refuse_as_damaged(std::string_view reason) const {
  throw Error(concat("the database ", printable(path_), ' ', advice_for(SQLITE_CORRUPT), " (", reason, ')'));
}

Query::Query(Database& database, const std::string& sql)
    : database_(database), statement_(database.explaining_errors([&] {
        return std::make_unique<SQLite::Statement>(*database.connection_, sql);
      })) {}

Query::~Query() = default;

void Query::restart() {
  statement_->tryReset();
  parameter_ = 0;
}

void Query::bind(const std::string& text) {
  database_.explaining_errors([&] { statement_->bind(++parameter_, text); });
}

void Query::bind(Blob blob) {
  const void* data = blob.bytes.empty() ? "" : blob.bytes.data();  // A null pointer would bind NULL.
  database_.explaining_errors(
      [&] { statement_->bind(++parameter_, data, static_cast<int>(blob.bytes.size())); });
}

void Query::bind(double number) { statement_->bind(++parameter_, number); }
void Query::bind_integer(std::int64_t number) { statement_->bind(++parameter_, number); }
void Query::bind(const std::vector<std::string>& texts) { bind(Json::array_of(texts).compact()); }

void Query::bind(const PropertyKey& key) {
  bind(key.target);
  bind(key.property);
}

void Query::bind(const Revision& revision) {
  bind(revision.commit);
  bind(revision.changes);
  bind(revision.branch);
}

void Query::bind(const Build& build) {
  bind(build.kind);
  bind(build.tree);
}

Query& Query::with_row_of(const Query& source) {
  restart();
  for (int index = 0; index < source.statement_->getColumnCount(); ++index) {
    const SQLite::Column value = source.statement_->getColumn(index);
    if (value.isInteger()) {
      bind(value.getInt64());
    } else if (value.isFloat()) {
      bind(value.getDouble());
    } else if (value.isBlob()) {
      bind(Blob{value.getString()});
    } else {
      bind(value.getString());
    }
  }
  return *this;
}

bool Query::next() {
  column_ = 0;
  return database_.explaining_errors([&] { return statement_->executeStep(); });
}

void Query::run() {
  database_.explaining_errors([&] { statement_->exec(); });
}

std::string Query::text() { return statement_->getColumn(column_++).getString(); }
std::int64_t Query::integer() { return statement_->getColumn(column_++).getInt64(); }
double Query::real() { return statement_->getColumn(column_++).getDouble(); }

Json Query::json() {
  try {
    return Json::parse(text());
  } catch (const Error& error) {
    database_.refuse_as_damaged(concat("a value does not parse: ", error.what()));
  }
}

std::vector<std::string> Query::texts() {
  const Json list = json();
  try {
    return list.texts();
  } catch (const Error& error) {
    database_.refuse_as_damaged(concat("in a list of names: ", error.what()));
  }
}

Transaction::Transaction(Database& database, Mode mode) : database_(database) {
  if (mode == Mode::read) {
    database.execute("BEGIN");
    return;
  }
  if (database.read_only_) {
    throw Error(concat("the database ", printable(database.path_), ' ',
                       advice_for(database.is_out_of_room_ ? SQLITE_FULL : SQLITE_READONLY)));
  }
  // A transaction that begins by reading is refused at once if it must then wait to write.
  database.execute(
      concat("PRAGMA synchronous = ", mode == Mode::durable_write ? "FULL" : "NORMAL", "; BEGIN IMMEDIATE"));
}

Transaction::~Transaction() {
  if (open_) database_.connection_->tryExec("ROLLBACK");
}

void Transaction::commit() {
  database_.execute("COMMIT");
  open_ = false;
}

void keep_first_rows(Database& database, std::string_view table, const PropertyKey& key,
                     std::string_view order, std::size_t count) {
  Query(database, concat("DELETE FROM ", table, " WHERE rowid IN (SELECT rowid FROM ", table,
                         " WHERE target = ? AND property = ? ORDER BY ", order, " LIMIT -1 OFFSET ?)"))
      .with(key, count)
      .run();
}

}  // namespace coppice::detail
