#include "runner/coverage/source_coverage.hpp"

#include <algorithm>

#include "base/function_name.hpp"
#include "base/text.hpp"
#include "runner/aim/covered_modules.hpp"
#include "runner/binary/archive_symbols.hpp"
#include "runner/binary/elf_file.hpp"
#include "runner/coverage/code_graph.hpp"
#include "runner/coverage/replayed_hits.hpp"
#include "runner/plan/options.hpp"
#include "runner/project/builds.hpp"

namespace coppice::detail {
namespace {

class CoverageMeasurement {
 public:
  CoverageMeasurement(const CoverageRequest& request, const Arguments& arguments)
      : request_(request), arguments_(arguments) {}

  SourceCoverage run() {
    for (const TestBinary& binary : request_.binaries) {
      try {
        if (!interrupted()) replay_binary(binary);
      } catch (const Error& error) {
        result_.problems.push_back(printable(concat(binary.target(), ": ", error.what())));
      }
    }
    CodeGraph graph(result_.top);
    for (const auto& [module, watched] : modules_) {
      try {
        graph.add_module(module.first, module.second, watched, hits_[module.first]);
        for (const ElfFile file(module.first); const FunctionSymbol& symbol : file.functions())
          archived_.erase(std::string(symbol.name));
      } catch (const Error& error) {
        result_.problems.push_back(printable(error.what()));
      }
    }
    result_.files = graph.files();
    result_.blockers = graph.blockers();
    for (const std::string& symbol : archived_) result_.unlinked.insert(function_name(symbol));
    return std::move(result_);
  }

 private:
  bool is_wanted(const TestBinary& binary, const PropertyInfo& property) const {
    return !request_.property || *request_.property == property.name ||
           *request_.property == concat(binary.target(), '.', property.name);
  }

  void replay_binary(const TestBinary& binary) {
    const auto wanted = [&](const PropertyInfo& property) { return is_wanted(binary, property); };
    if (std::ranges::none_of(binary.properties, wanted)) return;
    Archive archive(choose_database(arguments_), binary);
    if (result_.top.empty()) result_.top = archive.repository().work_dir();
    if (result_.top.empty()) result_.top = absolute_path(binary.settings.get("source_dir", "."));

    // BTS edges cannot be mapped to lines.
    SessionOptions options;
    const std::string kind = binary.settings.get("coverage", "auto");
    choose_coverage(kind == "bts" || kind == "none" ? "breakpoints" : kind, binary, options, true);
    if (!options.binary_coverage.kind.empty()) options.binary_coverage.kind = "breakpoints";

    std::vector<OpenedLibrary> opened;
    for (const PropertyInfo& property : binary.properties) {
      if (wanted(property) && !interrupted()) replay_property(binary, property, archive, options, opened);
    }
    for (const std::string& problem : archive.take_problems()) result_.problems.push_back(printable(problem));
    for (const CoveredModule& module : covered_modules(binary, options, opened))
      modules_.try_emplace({absolute_path(module.path), module.kind});
    for (const WatchedModule& module : options.binary_coverage.modules)
      modules_[{absolute_path(module.path), PointKind::breakpoint}] = module.blocks;
    for (const std::string& twin : binary.settings.all("static_twins"))
      archived_.merge(archive_symbols(twin).exported);
  }

  void replay_property(const TestBinary& binary, const PropertyInfo& property, Archive& archive,
                       SessionOptions options, std::vector<OpenedLibrary>& opened) {
    const SessionOptions limits = read_limits(arguments_, binary.configured_for(property.name));
    options.input_timeout = limits.input_timeout;
    options.memory_limit = limits.memory_limit;
    const std::string name = concat(binary.target(), '.', property.name);
    try {
      ReplayedInputs replayed =
          replay_for_hits(binary, property, archive, std::move(options), request_.describes_inputs, hits_);
      if (replayed.count == 0)
        result_.problems.push_back(printable(name + " has no stored inputs; run it first."));
      result_.inputs += replayed.count;
      result_.kept_inputs[name] = std::move(replayed.described);
      opened.insert(opened.end(), replayed.opened.begin(), replayed.opened.end());
    } catch (const Error& error) {
      result_.problems.push_back(printable(concat(name, ": ", error.what())));
    }
  }

  const CoverageRequest& request_;
  const Arguments& arguments_;
  SourceCoverage result_;
  std::map<std::string, ModuleHits> hits_;
  std::map<std::pair<std::string, PointKind>, std::vector<std::uint64_t>>
      modules_;  // With the watched blocks.
  std::set<std::string, std::less<>> archived_;
};

}  // namespace

std::size_t FileCoverage::lines_reached() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(lines, [](const auto& line) { return line.second > 0; }));
}

std::size_t FileCoverage::functions_reached() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(functions, [](const auto& function) { return function.second.inputs > 0; }));
}

std::size_t SourceCoverage::line_count() const {
  std::size_t count = 0;
  for (const auto& [path, file] : files) count += file.lines.size();
  return count;
}

std::size_t SourceCoverage::lines_reached() const {
  std::size_t count = 0;
  for (const auto& [path, file] : files) count += file.lines_reached();
  return count;
}

std::vector<TestBinary> test_binaries_of(Workspace& workspace, std::vector<std::string>& problems) {
  TestBinaries built;
  try {
    built = load_test_binaries(workspace.builds_root());
  } catch (const Error& error) {
    problems.push_back(printable(error.what()));
  }
  problems.insert(problems.end(), built.problems.begin(), built.problems.end());
  std::set<std::string> targets;
  for (const TestBinary& binary : built.binaries) targets.insert(binary.target());
  for (const PropertyKey& key : workspace.store().properties()) {
    try {
      if (targets.insert(key.target).second)
        built.binaries.push_back(TestBinary::load(workspace.location_of(key.target).binary));
    } catch (const Error&) {
      continue;  // It belongs to another branch or another machine.
    }
  }
  return std::move(built.binaries);
}

SourceCoverage measure_coverage(const CoverageRequest& request, const Arguments& arguments) {
  const auto has_it = [&](const TestBinary& binary) {
    return std::ranges::any_of(binary.properties, [&](const PropertyInfo& property) {
      return request.property == property.name ||
             request.property == concat(binary.target(), '.', property.name);
    });
  };
  if (request.property && std::ranges::none_of(request.binaries, has_it)) {
    throw Error(concat("--property: no test binary here has \"", excerpt(*request.property),
                       "\"; `ctest -N -L property` lists the names"));
  }
  return CoverageMeasurement(request, arguments).run();
}

}  // namespace coppice::detail
