// A new source is a class with a constructor from the modules to watch, and a line here.
#include "coverage/source_kinds.hpp"

#include "coverage/breakpoints.hpp"
#include "coverage/bts.hpp"

namespace coppice::detail {
namespace {

template <class Source>
std::unique_ptr<CoverageSource> make_source(std::span<const WatchedModule> modules) {
  return std::make_unique<Source>(modules);
}

constexpr SourceKind all_source_kinds[] = {
    {"bts", [] { return bts_unavailable(); }, make_source<Bts>},
    {"breakpoints", breakpoints_unavailable, make_source<Breakpoints>},
};

}  // namespace

std::span<const SourceKind> source_kinds() { return all_source_kinds; }

}  // namespace coppice::detail
