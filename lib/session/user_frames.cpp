#include "session/user_frames.hpp"

#include <dlfcn.h>
#include <gnu/lib-names.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/text.hpp"

namespace coppice::detail {
namespace {

constexpr std::string_view runtime_modules[] = {
    "libc.so",  "libc-2.", "libm.so",  "libstdc++", "libc++",  "libgcc_s",   "libpthread",
    "ld-linux", "libasan", "libubsan", "liblsan",   "libtsan", "libclang_rt"};
constexpr std::string_view runtime_functions[] = {"coppice::",    "coppice_",        "std::",    "__",
                                                  "operator new", "operator delete", "_start",   "_Unwind",
                                                  "testing::",    "Catch::",         "doctest::"};
constexpr std::string_view runtime_folders[] = {"/include/c++/", "/include/coppice/", "/boost/test/",
                                                "/compiler-rt/", "/libsanitizer/"};

constexpr std::string_view interceptor_helpers[] = {"printf_common", "MemcmpInterceptor",
                                                    "asan_thread_start"};

bool starts_with_any(std::string_view text, std::span<const std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

// Clang links a sanitizer's stand-ins for the C library into the executable, without line numbers.
bool is_interceptor(const Frame& frame) {
  static void* const c_library = dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
  return frame.line == 0 && (starts_with_any(frame.function, interceptor_helpers) ||
                             (c_library != nullptr && dlsym(c_library, frame.function.c_str()) != nullptr));
}

bool is_users(const Frame& frame) {
  if (frame.function.starts_with("coppice_setup_")) return true;
  return !starts_with_any(frame.function, runtime_functions) && !is_interceptor(frame) &&
         std::ranges::none_of(runtime_folders, [&](std::string_view folder) {
           return frame.file.find(folder) != std::string::npos;
         });
}

bool is_entry(const Frame& frame) {
  return frame.function.ends_with("::coppice_execute") || frame.function.ends_with("::serve_if_worker");
}

// Shrinking and known bugs meet the same few addresses again and again.
const std::vector<Frame>& frames_at(SessionContext& context, const CodePoint& point) {
  const auto [entry, is_new] = context.resolved.try_emplace({point.module, point.address});
  if (!is_new) return entry->second;
  entry->second = context.symbols.resolve(point.module, point.address);
  std::array<char, 16> digits{};
  const char* end = std::to_chars(digits.begin(), digits.end(), point.address, 16).ptr;
  for (Frame& frame : entry->second) {
    if (frame.line == 0) frame.file = concat(point.module, "+0x", std::string_view(digits.begin(), end));
  }
  return entry->second;
}

}  // namespace

std::vector<CodePoint> code_points(std::span<const std::uint64_t> addresses,
                                   std::span<const CodeRange> code) {
  std::vector<CodePoint> points;
  for (const std::uint64_t address : addresses) {
    const auto range =
        std::ranges::find_if(code, [&](const CodeRange& r) { return address >= r.begin && address < r.end; });
    if (range != code.end()) points.push_back({range->module, address - range->load_bias});
  }
  return points;
}

std::vector<Frame> user_frames(SessionContext& context, std::span<const CodePoint> stack) {
  std::vector<Frame> frames;
  for (const CodePoint& point : stack) {
    if (starts_with_any(std::string_view(point.module).substr(point.module.rfind('/') + 1), runtime_modules))
      continue;
    for (const Frame& frame : frames_at(context, point)) {
      if (is_entry(frame)) return frames;
      if (is_users(frame)) frames.push_back(frame);
    }
  }
  return frames;
}

}  // namespace coppice::detail
