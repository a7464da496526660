// Line tables give each instruction its line, and FunctionPoints the points that show whether it ran.
#include "runner/coverage/code_graph.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>
#include <unordered_set>

#include "base/text.hpp"
#include "runner/binary/debug_info.hpp"
#include "runner/binary/function_points.hpp"
#include "runner/binary/symbolizer.hpp"
#include "runner/source/framework_files.hpp"

namespace coppice::detail {
namespace {

bool holds_any_of(std::string_view path, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return path.find(part) != path.npos; });
}

std::string without_template_arguments(std::string_view name) {
  std::string plain;
  int depth = 0;
  for (const char letter : name) {
    const bool is_operator = depth == 0 && plain.find("operator") != plain.npos;
    depth += letter == '<' && !is_operator ? 1 : 0;
    if (depth == 0) plain += letter;
    depth -= letter == '>' && depth > 0 ? 1 : 0;
  }
  return plain;
}

std::string operand_text(const NearMiss& miss, std::uint64_t bits) {
  if (miss.is_float)
    return Json(miss.width == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                : std::bit_cast<double>(bits))
        .compact();
  const int unused_bits = 64 - 8 * std::clamp<int>(miss.width, 1, 8);
  const std::int64_t as_signed = static_cast<std::int64_t>(bits << unused_bits) >> unused_bits;
  return miss.width >= 4 && as_signed < 0 && as_signed > -65536 ? concat(as_signed) : concat(bits);
}

}  // namespace

class CodeGraph::ModuleReader {
 public:
  ModuleReader(CodeGraph& graph, DebugInfo& info, PointKind kind, const ModuleHits& hits)
      : graph_(graph), info_(info), code_(info.module()), kind_(kind), hits_(hits) {}

  void read(const std::vector<std::uint64_t>& watched) {
    for (CompilationUnit& unit : info_.units())
      sources_.insert(unit.absolute_path(dwarf_diename(unit.root())));
    for (CompilationUnit& unit : info_.units()) read_unit(unit);
    sort_by_range(rows_);
    std::ranges::sort(markers_, {}, &Marker::address);
    std::ranges::sort(entries_, {}, &Entry::address);
    for (const Function& function : code_.functions()) {
      const bool is_watched = watched.empty() || std::ranges::binary_search(watched, function.range.begin);
      if (is_watched && !function.is_cold_part() && !rows_in(function.range).empty()) read_function(function);
    }
    for (const auto& [block, callee] : calls_) {
      if (const auto first = first_blocks_.find(callee); first != first_blocks_.end())
        graph_.blocks_[block].callees.push_back(first->second);
    }
  }

 private:
  struct Row {
    AddressRange range;
    std::size_t line;
  };

  // A statement that has no code of its own.
  struct Marker {
    std::uint64_t address;
    std::size_t line;
  };

  // Where a function starts, or a copy of it that was inlined.
  struct Entry {
    std::uint64_t address;
    Dwarf_Die die;
    File* file;
    int line;
  };

  // A header from elsewhere is the user's if it belongs to a library that is compiled here.
  bool is_users(const std::string& path) const {
    if (is_framework_file(path) || !path_exists(path)) return false;
    if (is_within(absolute_path(path), graph_.top_)) return true;
    const std::size_t include = path.find("/include/");
    if (include == path.npos) return true;
    const std::string root = path.substr(0, include + 1);
    const auto source = sources_.lower_bound(root);
    return root != "/usr/" && root != "/usr/local/" && source != sources_.end() && source->starts_with(root);
  }

  std::pair<const std::string, File>* file_named(const std::string& path) {
    const auto [known, is_new] = by_spelling_.try_emplace(path, nullptr);
    if (is_new && is_users(path)) known->second = &*graph_.files_.try_emplace(absolute_path(path)).first;
    return known->second;
  }

  void read_unit(CompilationUnit& unit) {
    std::unordered_map<const char*, std::pair<const std::string, File>*>
        files;  // libdw keeps one copy of each name.
    const std::size_t rows_before = rows_.size();
    for (const LineRow& row : unit.line_rows()) {
      const auto [known, is_new] = files.try_emplace(row.file);
      if (is_new) known->second = file_named(unit.absolute_path(row.file));
      if (known->second == nullptr || row.line == 0) continue;
      auto& [path, file] = *known->second;
      const auto [line, is_first] = file.lines.try_emplace(row.line, graph_.lines_.size());
      if (is_first) graph_.lines_.push_back({&path, row.line});
      if (row.range.begin < row.range.end) {
        rows_.push_back({row.range, line->second});
      } else if (row.begins_statement) {
        markers_.push_back({row.range.begin, line->second});
      }
    }
    if (rows_.size() == rows_before) return;
    for (Dwarf_Die& die : unit.functions_and_inlined_calls()) {
      const std::vector<AddressRange> code = unit.code_of(&die);
      if (code.empty()) continue;
      const auto [path, line] = unit.declaration_site(&die);
      if (auto* file = line > 0 ? file_named(path) : nullptr)
        entries_.push_back({code.front().begin, die, &file->second, line});
    }
  }

  std::span<const Row> rows_in(AddressRange range) const {
    const auto first = std::partition_point(rows_.begin(), rows_.end(),
                                            [&](const Row& row) { return row.range.end <= range.begin; });
    return {first,
            std::find_if(first, rows_.end(), [&](const Row& row) { return row.range.begin >= range.end; })};
  }

  // Nothing if no point observes the code. Where several do, it is the most that one of them saw.
  std::optional<std::uint64_t> inputs_of(FunctionPoints& function, AddressRange range) const {
    std::set<std::uint64_t> points;
    std::vector<AddressRange> evidence;
    function.add_witnesses(range, points, evidence);
    if (points.empty()) return std::nullopt;
    for (const std::uint64_t point : points) evidence.push_back({point, point + 1});
    std::uint64_t most = 0;
    for (const AddressRange& code : evidence) {
      for (auto hit = hits_.inputs.lower_bound(code.begin);
           hit != hits_.inputs.end() && hit->first < code.end; ++hit)
        most = std::max(most, hit->second);
    }
    return most;
  }

  // Of the block's last comparison, which is mostly the one that decides its branch.
  std::optional<ClosestOperands> closest_in(AddressRange range) const {
    const auto after = hits_.near_misses.upper_bound(range.end);
    if (after == hits_.near_misses.begin() || std::prev(after)->first <= range.begin) return std::nullopt;
    const NearMiss& miss = std::prev(after)->second;
    if (miss.left <= 1 && miss.right <= 1) return std::nullopt;  // A flag.
    const std::string left = operand_text(miss, miss.left);
    const std::string right = operand_text(miss, miss.right);
    return miss.left_is_constant ? ClosestOperands{right, left} : ClosestOperands{left, right};
  }

  void read_function(const Function& function) {
    FunctionPoints points(code_, function, kind_);
    std::set<std::uint64_t> all;
    points.add_all(all);
    if (all.empty()) return;
    const std::size_t first = graph_.blocks_.size();
    for (const BasicBlock& machine : points.graph().blocks) {
      if (machine.range.begin == function.range.begin)
        first_blocks_[machine.range.begin] = graph_.blocks_.size();
      for (const Instruction& instruction : points.graph().instructions_of(machine)) {
        if (instruction.flow == Flow::call || instruction.flow == Flow::jump)
          calls_.emplace_back(graph_.blocks_.size(), code_.callee_of(instruction));
      }
      Block& block = graph_.blocks_.emplace_back();
      block.inputs = inputs_of(points, {machine.range.begin, machine.range.begin + 1}).value_or(0);
      block.closest = closest_in(machine.range);
      for (const std::size_t successor : machine.successors) block.successors.push_back(first + successor);
      read_lines(points, machine.range, block);
      read_entries(points, machine.range);
    }
  }

  // A row that starts in an earlier block tells nothing of this one: GCC gives its own code no row.
  void read_lines(FunctionPoints& points, AddressRange range, Block& block) {
    for (const Row& row : rows_in(range)) {
      block.lines.push_back(row.line);
      if (row.range.begin >= range.begin)
        count_line(row.line, inputs_of(points, {row.range.begin, row.range.begin + 1}));
    }
    for (auto marker = std::ranges::lower_bound(markers_, range.begin, {}, &Marker::address);
         marker != markers_.end() && marker->address < range.end; ++marker)
      count_line(marker->line, inputs_of(points, {marker->address, marker->address + 1}));
  }

  void count_line(std::size_t index, std::optional<std::uint64_t> inputs) {
    Line& line = graph_.lines_[index];
    line.is_observed = line.is_observed || inputs.has_value();
    line.inputs = std::max(line.inputs, inputs.value_or(0));
  }

  void read_entries(FunctionPoints& points, AddressRange range) {
    for (auto entry = std::ranges::lower_bound(entries_, range.begin, {}, &Entry::address);
         entry != entries_.end() && entry->address < range.end; ++entry) {
      const std::optional<std::uint64_t> inputs = inputs_of(points, {entry->address, entry->address + 1});
      if (!inputs) continue;
      const auto [known, is_new] = entry->file->functions.try_emplace(entry->line);
      if (is_new) known->second.name = without_template_arguments(name_of_entry(entry->die));
      known->second.inputs = std::max(known->second.inputs, *inputs);
    }
  }

  CodeGraph& graph_;
  DebugInfo& info_;
  MachineCode code_;
  PointKind kind_;
  const ModuleHits& hits_;
  std::set<std::string> sources_;  // Of the units.
  std::map<std::string, std::pair<const std::string, File>*>
      by_spelling_;  // Null for one that is not the user's.
  std::vector<Row> rows_;
  std::vector<Marker> markers_;
  std::vector<Entry> entries_;
  std::vector<std::pair<std::size_t, std::uint64_t>> calls_;  // From a block to an address.
  std::unordered_map<std::uint64_t, std::size_t> first_blocks_;
};

void CodeGraph::add_module(const std::string& path, PointKind kind, const std::vector<std::uint64_t>& watched,
                           const ModuleHits& hits) {
  DebugInfo info(path);
  if (!info.units().empty()) return ModuleReader(*this, info, kind, hits).read(watched);
  if (!path.starts_with("/usr/lib") && !path.starts_with("/lib"))
    throw Error(path +
                " is left out, since it has no debug information. Build it with -g, and do not strip it.");
}

std::map<std::string, FileCoverage> CodeGraph::files() const {
  std::map<std::string, FileCoverage> all;
  for (const Line& line : lines_) {
    if (line.is_observed) all[*line.file].lines[line.number] = line.inputs;
  }
  const auto is_made_by_a_macro = [](const auto& function) {
    return holds_any_of(function.second.name,
                        {"coppice_", "_coppice", "Coppice", "__static_init", "__cxx_global", "_GLOBAL_"});
  };
  for (auto& [path, file] : all) {
    file.functions = files_.at(path).functions;
    std::erase_if(file.functions, is_made_by_a_macro);
    for (const auto& [line, function] : file.functions) file.lines.try_emplace(line, function.inputs);
  }
  return all;
}

std::size_t CodeGraph::count_lines_behind(const Block& branch) const {
  std::unordered_set<std::size_t> seen;
  std::unordered_set<std::size_t> lines;
  for (std::vector<std::size_t> pending = branch.successors; !pending.empty();) {
    const Block& block = blocks_[pending.back()];
    const bool is_new = block.inputs == 0 && seen.insert(pending.back()).second;
    pending.pop_back();
    if (!is_new) continue;
    for (const std::size_t line : block.lines) {
      if (lines_[line].is_observed && lines_[line].inputs == 0) lines.insert(line);
    }
    pending.insert(pending.end(), block.successors.begin(), block.successors.end());
    pending.insert(pending.end(), block.callees.begin(), block.callees.end());
  }
  return lines.size();
}

std::vector<Blocker> CodeGraph::blockers() const {
  std::map<std::size_t, Blocker> by_line;
  for (const Block& block : blocks_) {
    if (block.inputs == 0 || block.successors.size() < 2 || block.lines.empty()) continue;
    const std::size_t behind = count_lines_behind(block);
    if (behind == 0) continue;
    const Line& line = lines_[block.lines.back()];
    Blocker& known = by_line[block.lines.back()];
    if (behind > known.lines_behind) known = {*line.file, line.number, block.inputs, behind, block.closest};
  }
  std::vector<Blocker> ranked;
  for (auto& [line, blocker] : by_line) ranked.push_back(std::move(blocker));
  std::ranges::sort(ranked, [](const Blocker& a, const Blocker& b) {
    return std::tie(b.lines_behind, a.file, a.line) < std::tie(a.lines_behind, b.file, b.line);
  });
  return ranked;
}

}  // namespace coppice::detail
