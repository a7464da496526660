// The kinds of coverage that need no help from the compiler. The runner and its workers read the same table.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "coverage/source.hpp"
#include "coverage/watched_module.hpp"

namespace coppice::detail {

struct SourceKind {
  const char* name;
  std::optional<std::string> (*unavailable)();  // Why it cannot work in this process, with the remedy.
  std::unique_ptr<CoverageSource> (*make)(std::span<const WatchedModule>);
};

std::span<const SourceKind> source_kinds();  // Best first: `auto` takes the first that works.

// With this variable set, a test binary's listing says what it supports.
constexpr const char* coverage_question = "COPPICE_LIST_COVERAGE";

}  // namespace coppice::detail
