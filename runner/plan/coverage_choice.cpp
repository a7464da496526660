// Chooses among the kinds of coverage that this binary and this machine can give, and what each is to watch.
//
// `auto` fills the gaps in compiler coverage, apart from those that NO_INSTRUMENT asks for. A kind that is
// named watches the test binary and every library of add_property_test.
#include "runner/plan/coverage_choice.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "coverage/source_kinds.hpp"
#include "runner/binary/block_cache.hpp"
#include "runner/binary/libraries.hpp"
#include "runner/binary/module_cache.hpp"
#include "runner/system/system.hpp"

namespace coppice::detail {
namespace {

constexpr const char* instrumenting_remedy = "set COVERAGE auto in its add_property_test and build it again";

// What the test binary says when it is asked about coverage.
class CoverageSupport {
 public:
  explicit CoverageSupport(const TestBinary& binary)
      : answer_(TestBinary::load(binary.path, {concat(coverage_question, "=1")}).coverage_support) {}

  std::vector<std::string> loaded() const { return answer_.at("libraries").texts(); }

  std::optional<std::string> refusal(const std::string& kind) const {
    const Json& reason = answer_.at("unavailable").at(kind);
    if (reason.is_null()) return std::nullopt;
    return printable(concat("coverage by ", kind, " is unavailable: ", reason.text()));
  }

 private:
  Json answer_;
};

// One file to watch, and the names under which the user knows the code in it.
struct WatchTarget {
  std::string file;
  BlockScope scope;
  std::vector<std::string> names;
};

struct WatchPlan {
  std::vector<WatchTarget> targets;

  void add_shared(const std::string& file) {
    if (std::ranges::count(targets, file, &WatchTarget::file) == 0)
      targets.push_back({file, {}, {name_of(file)}});
  }
};

void add_shared_twins(WatchPlan& plan, const CoverageSupport& support) {
  for (const std::string& file : support.loaded()) {
    if (name_of(parent_of(file)) == "coppice-twins") plan.add_shared(file);
  }
}

WatchPlan plan_for_everything(const TestBinary& binary, const CoverageSupport& support) {
  WatchPlan plan{{{binary.path, {.is_test_binary = true}, {binary.target()}}}};
  add_shared_twins(plan, support);
  for (const char* key : {"uninstrumented", "no_instrument"}) {
    for (const Library& library : locate_libraries(binary.settings.all(key), support.loaded())) {
      if (library.place == Library::Place::shared) plan.add_shared(library.file);
    }
  }
  return plan;
}

bool lacks_compiler_coverage(const Library& library) {
  const bool has_file = library.place == Library::Place::shared || library.file.ends_with(".a");
  return library.place != Library::Place::absent && !(has_file && has_compiler_coverage(library.file));
}

WatchPlan plan_for_gaps(const TestBinary& binary, const CoverageSupport& support) {
  WatchPlan plan;
  WatchTarget own{binary.path, {.is_test_binary = true, .skip_instrumented = true}, {}};
  if (!binary.instrumented) {
    own.names.push_back(binary.target());
    add_shared_twins(plan, support);
  }
  for (const Library& library : locate_libraries(binary.settings.all("uninstrumented"), support.loaded())) {
    if (!lacks_compiler_coverage(library)) continue;
    if (library.place == Library::Place::shared) {
      plan.add_shared(library.file);
    } else {
      own.names.push_back(name_of(library.file));
    }
  }
  for (const std::string& name : binary.settings.all("no_instrument")) {
    if (name.ends_with(".a")) own.scope.skipped_archives.push_back(name);
  }
  if (!own.names.empty()) plan.targets.insert(plan.targets.begin(), std::move(own));
  return plan;
}

void warn_of_blindness(const WatchTarget& target, const TestBinary& binary, CoverageChoice& choice) {
  for (const std::string& name : target.names) {
    choice.warnings.push_back(printable(
        concat(name, " gives no coverage, so the search is blind inside it; ",
               name == binary.target() ? instrumenting_remedy
                                       : "compile it in this build (add_subdirectory or FetchContent), "
                                         "or move it from LIBRARIES to NO_INSTRUMENT to accept that")));
  }
}

// Returns whether any target can be watched. The others get a note with the reason, and a warning.
bool watch_targets(const std::string& kind, const WatchPlan& plan, const TestBinary& binary,
                   SessionOptions& options, CoverageChoice& choice) {
  std::vector<WatchedModule> modules;
  std::vector<std::string> watched;
  for (const WatchTarget& target : plan.targets) {
    try {
      const WatchedModule module = cached_blocks(target.file, target.scope, cache_folder_of(binary.path));
      if (module.blocks.empty())
        throw Error(concat(target.file, " has no function with a symbol or an unwind entry."));
      modules.push_back(module);
      watched.insert(watched.end(), target.names.begin(), target.names.end());
    } catch (const Error& error) {
      choice.notes.push_back(printable(error.what()));
      warn_of_blindness(target, binary, choice);
    }
  }
  if (watched.empty()) return false;
  options.binary_coverage = {kind, std::move(modules)};
  choice.notes.push_back(printable(concat("Coverage: ", options.compiler_coverage ? "pc-guard, and " : "",
                                          kind, " for ", join(watched, ", "))));
  return true;
}

// Which libraries get opened with dlopen is known only once a worker runs.
OpenedBlocks blocks_of_opened(const std::string& file, const std::string& choice, const std::string& cache) {
  const auto blind = [&](std::string_view reason) {
    return OpenedBlocks{
        {},
        printable(concat(name_of(file), " gives no coverage, so the search is blind inside it: ", reason))};
  };
  try {
    if ((choice == "auto" || choice == "pc-guard") && has_compiler_coverage(file)) return {};
    if (choice == "pc-guard") return blind("it is opened with dlopen, which takes COVERAGE auto.");
    return {cached_blocks(file, {}, cache),
            printable(concat("Coverage: breakpoints for ", name_of(file), ", which is opened with dlopen"))};
  } catch (const Error& error) {
    return blind(error.what());
  }
}

CoverageChoice choose_named_source(const std::string& kind, const TestBinary& binary, SessionOptions& options,
                                   bool will_search) {
  const CoverageSupport support(binary);
  if (const std::optional<std::string> refusal = support.refusal(kind)) throw Error(*refusal);
  CoverageChoice choice{kind};
  if (will_search && !watch_targets(kind, plan_for_everything(binary, support), binary, options, choice))
    throw Error(concat("coverage by ", kind, " is unavailable: ", join(choice.notes, " ")));
  return choice;
}

CoverageChoice choose_automatically(const TestBinary& binary, SessionOptions& options, bool will_search) {
  CoverageChoice choice{binary.instrumented ? "pc-guard" : "none"};
  if (!will_search || (binary.instrumented && binary.settings.all("uninstrumented").empty())) return choice;
  const CoverageSupport support(binary);
  const WatchPlan plan = plan_for_gaps(binary, support);
  if (plan.targets.empty()) return choice;

  std::vector<std::string> refusals;
  for (const SourceKind& kind : source_kinds()) {
    if (const std::optional<std::string> refusal = support.refusal(kind.name)) {
      refusals.push_back(*refusal);
      continue;
    }
    if (watch_targets(kind.name, plan, binary, options, choice))
      choice.kind = concat(binary.instrumented ? "pc-guard+" : "", kind.name);
    return choice;
  }
  choice.notes = refusals;
  for (const WatchTarget& target : plan.targets) warn_of_blindness(target, binary, choice);
  return choice;
}

}  // namespace

std::vector<std::string> coverage_names() {
  std::vector<std::string> names{"auto", "pc-guard"};
  for (const SourceKind& kind : source_kinds()) names.emplace_back(kind.name);
  names.emplace_back("none");
  return names;
}

CoverageChoice choose_coverage(const std::string& name, const TestBinary& binary, SessionOptions& options,
                               bool will_search) {
  options.compiler_coverage = binary.instrumented && (name == "auto" || name == "pc-guard");
  options.binary_coverage = {};
  if (name == "none") return {name};
  options.reach.find_blocks = [name, cache = cache_folder_of(binary.path)](const std::string& file) {
    return blocks_of_opened(file, name, cache);
  };
  if (name == "auto") return choose_automatically(binary, options, will_search);
  if (name != "pc-guard") return choose_named_source(name, binary, options, will_search);

  if (!binary.instrumented) {
    throw Error(concat("coverage by pc-guard is unavailable: ", printable(binary.target()),
                       " was built without compiler coverage; ", instrumenting_remedy));
  }
  CoverageChoice choice{name};
  if (!will_search || binary.settings.all("uninstrumented").empty()) return choice;
  for (const WatchTarget& target : plan_for_gaps(binary, CoverageSupport(binary)).targets)
    warn_of_blindness(target, binary, choice);
  return choice;
}

}  // namespace coppice::detail
