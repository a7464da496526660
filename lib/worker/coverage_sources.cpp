// Makes a source from the table of kinds, and lets the search see what prebuilt libraries compare.
#include "worker/coverage_sources.hpp"

#include <cstdlib>

#include "base/error.hpp"
#include "base/text.hpp"
#include "coverage/imports.hpp"
#include "coverage/source_kinds.hpp"

#define COPPICE_WRAPPED_FUNCTIONS(EACH) \
  EACH(memcmp)                          \
  EACH(bcmp) EACH(strcmp) EACH(strncmp) EACH(strcasecmp) EACH(strncasecmp) EACH(strstr) EACH(memmem)

// Only their addresses are needed. The labels keep these apart from the definitions' true types.
#define COPPICE_DECLARE_WRAPPER(name) extern const char coppice_wrapper_of_##name[] asm("__wrap_" #name);
COPPICE_WRAPPED_FUNCTIONS(COPPICE_DECLARE_WRAPPER)

namespace coppice::detail {

void redirect_comparisons(const LoadedModule& library) {
#define COPPICE_REDIRECT(name) {#name, coppice_wrapper_of_##name},
  const ImportRedirect redirects[] = {COPPICE_WRAPPED_FUNCTIONS(COPPICE_REDIRECT)};
  redirect_imports(library, redirects);
}

std::unique_ptr<CoverageSource> make_coverage_source(const BinaryCoverage& request) {
  const auto& [name, modules] = request;
  if (name.empty()) return nullptr;
  const std::vector<LoadedModule> loaded = loaded_modules();
  for (const WatchedModule& watched : modules) {
    if (const LoadedModule* library = module_named(std::span(loaded).subspan(1), watched.path))
      redirect_comparisons(*library);
  }
  for (const SourceKind& kind : source_kinds()) {
    if (name == kind.name) return kind.make(modules);
  }
  throw Error(concat("this test binary has no ", name, " coverage; rebuild it with this release of Coppice"));
}

Json coverage_support() {
  if (std::getenv(coverage_question) == nullptr) return {};
  const std::vector<LoadedModule> loaded = loaded_modules();
  Json libraries = Json::array();
  for (const LoadedModule& module : std::span(loaded).subspan(1)) libraries.push(module.path);
  Json unavailable = Json::object();
  for (const SourceKind& kind : source_kinds()) unavailable.set(kind.name, kind.unavailable());
  return Json::object({{"libraries", libraries}, {"unavailable", unavailable}});
}

}  // namespace coppice::detail
