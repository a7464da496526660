#include "runner/binary/module_cache.hpp"

#include "base/error.hpp"
#include "base/failure_id.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "base/wire.hpp"
#include "runner/system/system.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_cache_file_bytes = std::size_t{256} << 20;

struct SealedAnswer {
  std::string seal;
  std::string answer;
};

// A wrong address would put a breakpoint inside an instruction, so the seal covers the answer too.
std::string seal_of(const std::string& stamps, std::string_view answer) {
  return content_hash(concat(stamps, answer));
}

}  // namespace

std::string cache_folder_of(const std::string& test_binary) {
  return parent_of(test_binary) + "/coppice-blocks";
}

ModuleCache::ModuleCache(const std::string& folder, const std::string& module_path,
                         const std::string& question)
    : file_(concat(folder, '/', name_of(module_path), '-', short_id(content_hash(module_path + question)))),
      stamps_(concat(module_path, question, file_stamp(module_path), ' ', file_stamp("/proc/self/exe"))) {}

std::optional<std::string> ModuleCache::read() const {
  try {
    SealedAnswer kept = from_wire<SealedAnswer>(read_file(file_, max_cache_file_bytes));
    if (kept.seal != seal_of(stamps_, kept.answer)) return std::nullopt;
    return std::move(kept.answer);
  } catch (const Error&) {
    return std::nullopt;
  }
}

void ModuleCache::write(const std::string& answer) const {
  try {
    write_plain_file(file_, to_wire(SealedAnswer{seal_of(stamps_, answer), answer}));
  } catch (const Error&) {
    return;  // The build tree is read-only or full.
  }
}

}  // namespace coppice::detail
