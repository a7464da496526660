// Asks git for the lines and each module's debug information for their points. No module is opened unless a
// line changed.
#include "runner/aim/changed_code.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "runner/aim/covered_modules.hpp"
#include "runner/binary/line_map.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_absent_files = 200;

// `--db none` keeps a run away from git, unless it names a base.
Repository repository_for(const RunContext& context) {
  if (context.archive.repository().is_open() || !environment_variable("COPPICE_BASE")) {
    return context.archive.repository();
  }
  return Repository::discover(context.binary.settings.get("source_dir"));
}

void add_module(ChangedCode& code, const std::string& module, const LineMap& map) {
  std::map<std::uint64_t, std::size_t> places;
  for (const LinePoints& mapped : map.lines) {
    ChangedCode::Line line{path_within(mapped.file, code.work_dir), mapped.line, {}};
    code.unreached.absent.erase(line.file);
    if (mapped.points.empty()) continue;
    for (const std::uint64_t address : mapped.points) {
      const auto [place, is_new] = places.try_emplace(address, code.aim.size());
      if (is_new) code.aim.push_back({{module, address}, true});
      line.places.push_back(place->second);
    }
    code.unreached.files[line.file][line.number] = false;
    code.lines.push_back(std::move(line));
  }
  for (const std::uint64_t address : map.same_function) {
    code.same_function.push_back(code.aim.size());
    code.aim.push_back({{module, address}, false});
  }
  for (const std::uint64_t address : map.callers) code.aim.push_back({{module, address}, false});
}

void map_onto_modules(ChangedCode& code, const ChangedLines& changed, const RunContext& context) {
  LinesByFile wanted;
  for (const auto& [path, ranges] : changed) {
    for (const LineRange& range : ranges) wanted[path].push_back({range.first, range.last});
    if (is_source_file(path)) code.unreached.absent.insert(path_within(path, code.work_dir));
  }
  if (code.unreached.absent.empty()) return;
  const auto cannot_aim = [&](std::string_view reason) {
    code.problems.push_back(concat("The search may not be aimed at every changed line: ", reason));
    code.unreached.absent.clear();  // The unmapped code may hold any of them.
  };
  try {
    const std::vector<CoveredModule> modules = covered_modules(context.binary, context.options.session);
    if (modules.empty()) cannot_aim(context.run.coverage_kind + " coverage cannot be mapped to lines.");
    for (const CoveredModule& module : modules) {
      const LineMap map = map_changed_lines(module.path, wanted, module.kind);
      // A prebuilt library is not expected to come from this repository.
      const bool is_ours =
          module.kind == PointKind::compiler || module.path == absolute_path(context.binary.path);
      if (map.unavailable && is_ours) cannot_aim(*map.unavailable);
      add_module(code, module.path, map);
    }
  } catch (const Error& error) {
    cannot_aim(error.what());
  }
  std::set<std::string>& absent = code.unreached.absent;
  while (absent.size() > max_absent_files) absent.erase(std::prev(absent.end()));
}

ChangedCode find_changed_code(const RunContext& context) {
  ChangedCode code;
  if (context.run.coverage_kind == "none") return code;
  const Repository repository = repository_for(context);
  const std::optional<Base> base = repository.base();
  if (!base) return code;
  if (base->merge_base.empty()) {
    code.problems.push_back(concat("The search is not aimed at the changed lines: this clone ",
                                   base->commit.empty() ? "lacks " : "has no commit in common with ",
                                   base->branch, " (from ", base->origin,
                                   "). Fetch it, deep enough to hold the merge base."));
    return code;
  }
  const Revision& revision = context.archive.revision();
  if (base->merge_base == revision.commit && revision.changes.empty()) return code;

  code.work_dir = repository.work_dir();
  code.unreached.base = base->branch;
  code.unreached.merge_base = base->merge_base;
  map_onto_modules(code, repository.changed_lines(base->merge_base), context);
  return code;
}

}  // namespace

const ChangedCode& changed_code(const RunContext& context) {
  static std::map<std::string, ChangedCode> by_binary;
  const std::string key = concat(context.binary.path, '\0', context.run.coverage_kind);
  const auto known = by_binary.find(key);
  return known != by_binary.end() ? known->second : by_binary[key] = find_changed_code(context);
}

}  // namespace coppice::detail
