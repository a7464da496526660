#include "runner/binary/block_cache.hpp"

#include "base/text.hpp"
#include "base/wire.hpp"
#include "runner/binary/module_cache.hpp"

namespace coppice::detail {

WatchedModule cached_blocks(const std::string& module_path, const BlockScope& scope,
                            const std::string& folder) {
  const ModuleCache cache(folder, module_path,
                          concat(scope.is_test_binary ? 't' : '-', scope.skip_instrumented ? 's' : '-',
                                 join(scope.skipped_archives, "\n")));
  if (const std::optional<std::string> kept = cache.read()) return from_wire<WatchedModule>(*kept);
  WatchedModule module = find_blocks(module_path, scope);
  cache.write(to_wire(module));
  return module;
}

}  // namespace coppice::detail
