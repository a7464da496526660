// Judges by mangled names, because demangling every symbol would take longer than finding the blocks.
#include "runner/binary/engine_symbols.hpp"

#include <algorithm>
#include <initializer_list>

#include "base/function_name.hpp"

namespace coppice::detail {
namespace {

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(), [&](auto prefix) { return text.starts_with(prefix); });
}

bool is_runtime_name(std::string_view name) {
  return starts_with_any(name, {"__sanitizer", "__sancov", "__asan", "__hwasan", "__lsan", "__msan", "__tsan",
                                "__ubsan", "__interception", "__interceptor_", "___interceptor_"});
}

}  // namespace

bool is_engine_symbol(const FunctionSymbol& symbol) {
  const std::string_view file = symbol.source_file;
  if (file.ends_with(".o") &&
      starts_with_any(file, {"sanitizer_", "asan_", "lsan_", "msan_", "tsan_", "ubsan_"})) {
    return true;
  }
  const std::string_view name = symbol.name;
  // The runtimes have a few helpers outside their namespaces.
  if (name.find("11__sanitizer") != name.npos ||
      starts_with_any(name, {"_Z23MemcmpInterceptorCommon", "real_clock_gettime", "real_pthread_"})) {
    return true;
  }
  if (!name.starts_with("_Z")) {
    return is_runtime_name(name) || starts_with_any(name, {"coppice_", "__wrap_", "asan.", "sancov."});
  }
  // A sanitizer replaces the global operator new and operator delete.
  if (starts_with_any(name, {"_Znw", "_Zna", "_Zdl", "_Zda"})) return true;

  const std::string_view outermost = outermost_name(name);
  if (outermost == "std") {
    return name.find("7coppice6detail") != name.npos || name.find("16coppice_nlohmann") != name.npos;
  }
  return outermost == "coppice" || outermost == "coppice_nlohmann" || is_runtime_name(outermost);
}

}  // namespace coppice::detail
