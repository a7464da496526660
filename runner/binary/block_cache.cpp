// One file for each module and scope. It holds the stamps of what it was made from, the runner included.
#include "runner/binary/block_cache.hpp"

#include "base/error.hpp"
#include "base/failure_id.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "runner/project/system.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_block_file_bytes = std::size_t{256} << 20;

// A wrong address would put a breakpoint inside an instruction, so the seal covers the addresses too.
std::string seal_of(const std::string& stamps, std::string_view body) {
  return content_hash(concat(stamps, body));
}

std::optional<WatchedModule> read_blocks(const std::string& file, const std::string& stamps) {
  try {
    const std::string text = read_file(file, max_block_file_bytes);
    const std::vector<std::string_view> lines = lines_of(text);
    if (lines.size() != 2 || lines[0] != seal_of(stamps, lines[1])) return std::nullopt;
    return WatchedModule::from_json(Json::parse(lines[1]));
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

WatchedModule cached_blocks(const std::string& module_path, const BlockScope& scope,
                            const std::string& folder) {
  const std::string key = concat(module_path, scope.is_test_binary ? 't' : '-',
                                 scope.skip_instrumented ? 's' : '-', join(scope.skipped_archives, "\n"));
  const std::string file = concat(folder, '/', name_of(module_path), '-', short_id(content_hash(key)));
  const std::string stamps = concat(key, file_stamp(module_path), ' ', file_stamp("/proc/self/exe"));
  if (std::optional<WatchedModule> kept = read_blocks(file, stamps)) return std::move(*kept);

  WatchedModule module = find_blocks(module_path, scope);
  const std::string body = module.to_json().compact();
  try {
    write_plain_file(file, concat(seal_of(stamps, body), '\n', body, '\n'));
  } catch (const Error&) {
    return module;  // The build tree is read-only or full.
  }
  return module;
}

}  // namespace coppice::detail
