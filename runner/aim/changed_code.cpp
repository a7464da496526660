// Asks git for the lines and each module's debug information for their points. No module is opened unless a
// line changed.
#include "runner/aim/changed_code.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "runner/aim/change_text.hpp"
#include "runner/aim/covered_modules.hpp"
#include "runner/source/uses.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_absent_files = 200;

// `--db none` keeps a run away from git, unless it names a base.
Repository repository_for(const TestBinary& binary, Archive& archive) {
  if (archive.repository().is_open() || !environment_variable("COPPICE_BASE")) {
    return archive.repository();
  }
  return Repository::discover(binary.settings.get("source_dir"));
}

bool is_among(const ChangedLines& lines, const LinePoints& line) {
  const auto file = lines.find(line.file);
  return file != lines.end() && std::ranges::any_of(file->second, [&](const LineRange& range) {
           return range.first <= line.line && line.line <= range.last;
         });
}

void add_module(ChangedCode& code, const std::string& path, const LineMap& map) {
  const std::string module = absolute_path(path);
  for (const LinePoints& mapped : map.lines) {
    const std::string file = path_within(mapped.file, code.work_dir);
    code.unreached.absent.erase(file);
    if (mapped.points.empty()) continue;
    const bool is_changed = is_among(code.edits.lines, mapped);
    if (is_changed) code.unreached.files[file][mapped.line] = false;
    (is_changed ? code.lines : code.uses).push_back({mapped, module});
  }
  for (const LinePoints& mapped : map.surrounding) {
    if (!mapped.points.empty()) code.surrounding.push_back({mapped, module});
  }
  add_aim(code.aim, module, map);
}

LinesByFile as_spans(const ChangedLines& lines) {
  LinesByFile spans;
  for (const auto& [path, ranges] : lines) {
    for (const LineRange& range : ranges) spans[path].push_back({range.first, range.last});
  }
  return spans;
}

void map_onto_modules(ChangedCode& code, const ChangedLines& uses, const TestBinary& binary,
                      const SessionOptions& options, std::span<const OpenedLibrary> opened) {
  LinesByFile wanted = as_spans(code.edits.lines);
  for (const auto& [path, spans] : as_spans(uses))
    wanted[path].insert(wanted[path].end(), spans.begin(), spans.end());
  for (const auto& [path, ranges] : code.edits.lines) {
    if (is_source_file(path)) code.unreached.absent.insert(path_within(path, code.work_dir));
  }
  if (code.unreached.absent.empty() && uses.empty()) return;
  const auto cannot_aim = [&](std::string_view reason) {
    code.problems.push_back(concat("The search may not be aimed at every changed line: ", reason));
    code.unreached.absent.clear();  // The unmapped code may hold any of them.
  };
  try {
    const std::vector<CoveredModule> modules = covered_modules(binary, options, opened);
    if (modules.empty()) cannot_aim("its kind of coverage cannot be mapped to lines.");
    for (const CoveredModule& module : modules) {
      const LineMap map = map_changed_lines(module.path, wanted, module.kind, as_spans(code.edits.functions));
      // A prebuilt library is not expected to come from this repository.
      const bool is_ours = module.kind == PointKind::compiler || module.path == absolute_path(binary.path);
      if (map.unavailable && is_ours) cannot_aim(*map.unavailable);
      add_module(code, module.path, map);
    }
  } catch (const Error& error) {
    cannot_aim(error.what());
  }
  std::set<std::string>& absent = code.unreached.absent;
  while (absent.size() > max_absent_files) absent.erase(std::prev(absent.end()));
}

ChangedCode find_changed_code(const TestBinary& binary, const SessionOptions& options,
                              std::span<const OpenedLibrary> opened, Archive& archive) {
  ChangedCode code;
  if (!options.compiler_coverage && options.binary_coverage.kind.empty()) return code;
  const Repository repository = repository_for(binary, archive);
  const std::optional<Base> base = repository.base();
  if (!base) return code;
  if (base->merge_base.empty()) {
    code.lacks_base = true;
    code.problems.push_back(concat("The search is not aimed at the changed lines: this clone ",
                                   base->commit.empty() ? "lacks " : "has no commit in common with ",
                                   base->branch, " (from ", base->origin,
                                   "). Fetch it, deep enough to hold the merge base."));
    return code;
  }
  const Revision& revision = archive.revision();
  if (base->merge_base == revision.commit && revision.changes.empty()) return code;

  code.work_dir = repository.work_dir();
  code.unreached.base = base->branch;
  code.unreached.merge_base = base->merge_base;
  const ChangedLines differing = repository.changed_lines(base->merge_base);
  code.edits = find_edits(differing, repository.sources_at(base->merge_base, differing));
  map_onto_modules(code, uses_of(code.edits, repository), binary, options, opened);
  if (!code.aim.empty()) code.words = words_of_change(code.edits.lines);
  return code;
}

}  // namespace

LineReach ChangedCode::reach_of(const ReachedCode& marks) const {
  LineReach reach = unreached;
  for (const CodeLine& line : lines) {
    const auto marked = marks.find(line.module);
    if (marked == marks.end()) continue;
    const auto is_marked = [&](std::uint64_t point) {
      return std::ranges::binary_search(marked->second, point);
    };
    const auto holds_mark = [&](AddressRange range) { return holds_any(marked->second, range); };
    if (std::ranges::any_of(line.points, is_marked) || std::ranges::any_of(line.unobserved, holds_mark))
      reach.mark_run(path_within(line.file, work_dir), line.line);
  }
  return reach;
}

void add_aim(std::vector<AimPoint>& aim, const std::string& module, const LineMap& map) {
  std::map<std::uint64_t, int> distances;
  for (const LinePoints& line : map.lines) {
    for (const std::uint64_t point : line.points) distances[point] = 0;
  }
  for (const auto& [point, distance] : map.approaches) distances.try_emplace(point, std::max(distance, 1));
  for (const std::vector<std::uint64_t>* points : {&map.same_function, &map.callers}) {
    for (const std::uint64_t point : *points) distances.try_emplace(point, AimPoint::far);
  }
  for (const auto& [point, distance] : distances)
    aim.push_back({{module, point}, static_cast<std::uint8_t>(distance)});
}

const ChangedCode& changed_code(const TestBinary& binary, const SessionOptions& options,
                                std::span<const OpenedLibrary> opened, Archive& archive) {
  static std::map<std::string, ChangedCode> by_binary;
  std::string key = concat(binary.path, '\0', options.compiler_coverage, options.binary_coverage.kind);
  for (const OpenedLibrary& library : opened) key += '\0' + library.path;
  const auto known = by_binary.find(key);
  return known != by_binary.end() ? known->second
                                  : by_binary[key] = find_changed_code(binary, options, opened, archive);
}

}  // namespace coppice::detail
