// The database of failures, runs, corpus entries and traces. Any number of processes may share the file;
// one Store serves one thread.
//
// Every operation, here and on the tables, throws Error when the file is corrupt, newer, read-only or on a
// full disk, and then leaves it as it was.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "corpus/entries.hpp"
#include "corpus/failures.hpp"
#include "corpus/keyframes.hpp"
#include "corpus/passes.hpp"
#include "corpus/runs.hpp"
#include "corpus/sharing.hpp"
#include "corpus/traces.hpp"

namespace coppice::detail {

struct StoreCounts {
  std::size_t failures = 0;
  std::size_t entries = 0;
  std::size_t traces = 0;
  std::size_t runs = 0;

  bool operator==(const StoreCounts&) const = default;
};

class Store {
 public:
  // Creates the file and its folders on first use. A read-only file opens, and only writing to it throws.
  explicit Store(const std::string& path, CorpusLimits limits = {});
  static Store in_memory();  // For `--db none`: it works alike and keeps nothing.

  Store(Store&&) noexcept;
  Store& operator=(Store&&) noexcept;
  ~Store();

  const std::string& path() const;
  bool is_read_only() const;

  FailureTable failures() const { return FailureTable(*database_); }
  PassTable passes() const { return PassTable(*database_); }
  RunTable runs() const { return RunTable(*database_); }
  EntryTable entries() const { return {*database_, limits_}; }
  KeyframeTable keyframes() const { return KeyframeTable(*database_); }
  TraceTable traces() const { return TraceTable(*database_); }

  std::vector<PropertyKey> properties() const;  // All of which anything is stored, sorted.
  StoreCounts counts() const;

  // Copies the corpus, its key-frames and every failure to the property's new name.
  void rename(const PropertyKey& old_key, const PropertyKey& new_key);

  // Writes one consistent file, atomically. It replaces an earlier export, but no other kind of file.
  void export_to(const std::string& path) const;

  // Adds all of another database, or nothing. The order of merges does not matter, nor does a repeat.
  void merge(const std::string& path);

  // For a store that stands in for a remote: merges a share's file, less what that share may not hold.
  void take_share(Share share, const std::string& path);

  // Writes what `theirs` becomes by a push from here. False, and no file, when that would change nothing.
  bool write_share(Share share, const Store& theirs, const std::string& path,
                   std::size_t max_bytes = max_share_bytes) const;

  void add_share(const Store& theirs);  // All or nothing. It changes no row that is here.

  // Minimises every property's corpus and gives the space back. Returns how many entries went.
  std::size_t collect_garbage();

 private:
  explicit Store(std::unique_ptr<Database> database);
  void verify() const;

  enum class Conflict : std::uint8_t { join, keep_ours };
  void copy_rows(const Store& source, Conflict conflict);  // In the caller's transaction.

  std::unique_ptr<Database> database_;
  CorpusLimits limits_;
};

}  // namespace coppice::detail
