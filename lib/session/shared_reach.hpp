// The supervisor's view of the ReachTable that it shares with all the workers of a session.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "coverage/reach_table.hpp"
#include "coverage/watched_module.hpp"

namespace coppice::detail {

// For each module, the addresses in its ELF file of instructions that have run, in ascending order.
using ReachedCode = std::map<std::string, std::vector<std::uint64_t>>;

bool holds_any(const std::vector<std::uint64_t>& ascending, AddressRange range);

struct OpenedBlocks {
  WatchedModule module;  // Without blocks, if it is not to be watched.
  std::string notice;    // For the user, or empty.
};

struct ReachOptions {
  std::function<OpenedBlocks(const std::string& path)> find_blocks;  // Of a library that a worker opened.
  bool marks_every_execution = false;  // And set-up too. It is slower, and lets take_marks tell inputs apart.
};

struct OpenedLibrary {
  std::string path;
  bool has_breakpoints;
};

class SharedReach {
 public:
  explicit SharedReach(ReachOptions options);  // Throws Error.
  SharedReach(const SharedReach&) = delete;
  ~SharedReach();

  std::string variable() const;  // For a worker's environment.

  // Lets workers that wait for blocks go on. Returns what the user should be told.
  std::vector<std::string> answer_workers();

  ReachedCode marks() const;
  ReachedCode take_marks();
  std::vector<std::pair<std::string, NearMiss>> near_misses() const;              // Each with its module.
  const std::vector<OpenedLibrary>& opened_libraries() const { return opened_; }  // In searches, in order.

 private:
  ReachOptions options_;
  int id_;
  ReachTable* table_;
  std::uint32_t next_breakpoint_;
  std::vector<OpenedLibrary> opened_;
  std::set<std::string> refused_;
};

}  // namespace coppice::detail
