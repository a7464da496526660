// Carries a database between machines: Store::export_to and Store::merge.
#include <filesystem>

#include "base/error.hpp"
#include "base/failure_id.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "corpus/database.hpp"
#include "corpus/schema.hpp"
#include "corpus/store.hpp"

namespace coppice::detail {
namespace {

bool has_content(const std::string& path) {
  std::error_code missing;
  return std::filesystem::file_size(path, missing) > 0 && !missing;
}

bool is_same_file(const std::string& a, const std::string& b) {
  std::error_code missing;
  return std::filesystem::equivalent(a, b, missing);
}

void require_replaceable(const std::string& path, const std::string& database_path) {
  const auto refuse = [&](std::string_view reason) {
    throw Error(concat("cannot export to ", printable(path), ": ", reason, "; choose another name"));
  };
  std::error_code missing;
  if (!std::filesystem::exists(path, missing)) return;
  if (!std::filesystem::is_regular_file(path, missing)) refuse("it is not a regular file");
  if (is_same_file(path, database_path)) refuse("it is the database itself");
  if (has_content(path + "-wal")) refuse("it is a database in use");
  if (!has_content(path)) return;
  try {
    const Database earlier_export(path, Database::Access::read_only);
  } catch (const Error&) {
    refuse("it exists, and is not an export that this Coppice can read");
  }
}

}  // namespace

void Store::export_to(const std::string& path) const {
  require_replaceable(path, database_->path());
  const StagedFile staged(path);
  try {
    Query(*database_, "VACUUM INTO ?").with(std::filesystem::absolute(staged.path()).string()).run();
  } catch (const Error& error) {
    throw Error(concat("cannot export to ", printable(path), ", or else ", error.what()));
  }
  staged.replace_destination();
}

// Reads what the merged database would later have to read, and checks every row that is named by its hash.
void Store::verify() const {
  for (const Failure& failure : failures().all()) failures().outcomes(failure);
  for (const PropertyKey& key : properties()) {
    runs().recent(key, SIZE_MAX);
    traces().of(key);
  }
  Query inputs(*database_, "SELECT target, property, input, hash FROM failures");
  while (inputs.next()) {
    const PropertyKey key = inputs.key();
    const Json input = inputs.json();
    if (inputs.text() != failure_hash(key.target, key.property, input)) {
      database_->refuse_as_damaged("a failure does not match its ID");
    }
  }
  Query trees(*database_, "SELECT tree, hash FROM entries");
  while (trees.next()) {
    const std::string hash = content_hash(trees.text());
    if (trees.text() != hash) database_->refuse_as_damaged("a corpus entry does not match its hash");
  }
}

void Store::copy_rows(const Store& source, Conflict conflict) {
  for (const MergeRule& rule : merge_rules()) {
    Query rows(*source.database_, rule.select);
    Query insert(*database_, rule.insert + (conflict == Conflict::join ? rule.join : "NOTHING"));
    while (rows.next()) insert.with_row_of(rows).run();
  }
  for (const PropertyKey& key : source.properties()) {
    runs().trim(key);
    keyframes().trim(key);
    entries().trim(key);
    traces().trim(key);
  }
}

void Store::merge(const std::string& path) {
  if (is_same_file(path, database_->path())) return;
  try {
    const Store source(std::make_unique<Database>(path, Database::Access::read_only));
    const Transaction snapshot(*source.database_, Transaction::Mode::read);
    source.verify();

    Transaction transaction(*database_, Transaction::Mode::durable_write);
    copy_rows(source, Conflict::join);
    transaction.commit();
  } catch (const Error& error) {
    throw Error(concat("nothing was merged from ", printable(path), ": ", error.what()));
  }
}

}  // namespace coppice::detail
