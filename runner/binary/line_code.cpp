// Decoding a line table is what takes time, so only those that name a wanted file are decoded.
#include "runner/binary/line_code.hpp"

#include <dwarf.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <set>
#include <unordered_map>

namespace coppice::detail {
namespace {

struct BareRange {
  AddressRange range;
};

std::string_view last_component(std::string_view path) { return path.substr(path.rfind('/') + 1); }

// Judges a unit by the raw header of its line table, since libdw lists files only by decoding the whole
// table. It may pass a unit that names no wanted file, but never rejects one that does.
class UnitFilter {
 public:
  UnitFilter(const ElfFile& file, const LinesByFile& wanted) : tables_(contents(file, ".debug_line")) {
    for (const auto& [path, spans] : wanted) names_.insert(last_component(path));

    // DWARF 5 names files by offsets into this section, where a string may be the tail of another.
    const std::string_view strings = contents(file, ".debug_line_str");
    for (std::size_t start = 0, end = 0; (end = strings.find('\0', start)) != strings.npos; start = end + 1) {
      if (!ends_in_wanted_name(strings.substr(start, end - start))) continue;
      name_offsets_.push_back({{start, end}});
    }
  }

  bool passes(CompilationUnit& unit) const {
    const std::string_view header = header_of(unit);
    for (std::size_t position = 0; position < header.size(); ++position) {
      if (header[position] == '\0' && ends_in_wanted_name(header.substr(0, position))) return true;
      if (find_holding(name_offsets_, word_at(header, position)) != nullptr) return true;
    }
    return header.empty();
  }

 private:
  // libdw has already decompressed the section.
  static std::string_view contents(const ElfFile& file, std::string_view name) {
    const ElfSection* section = file.section(name);
    const Elf_Data* data = section != nullptr ? elf_getdata(section->handle, nullptr) : nullptr;
    if (data == nullptr || data->d_buf == nullptr) return {};
    return {static_cast<const char*>(data->d_buf), data->d_size};
  }

  static std::uint32_t word_at(std::string_view bytes, std::size_t position) {
    std::uint32_t word = UINT32_MAX;
    if (position + sizeof word <= bytes.size()) std::memcpy(&word, bytes.data() + position, sizeof word);
    return word;
  }

  bool ends_in_wanted_name(std::string_view text) const {
    return !text.empty() && text.back() != '\0' &&
           std::any_of(names_.begin(), names_.end(), [&](auto name) { return text.ends_with(name); });
  }

  // Empty when the table is not one of 32-bit DWARF.
  std::string_view header_of(CompilationUnit& unit) const {
    Dwarf_Attribute attribute;
    Dwarf_Word offset = 0;
    if (dwarf_formudata(dwarf_attr(unit.root(), DW_AT_stmt_list, &attribute), &offset) != 0) return {};
    if (word_at(tables_, offset) == UINT32_MAX || word_at(tables_, offset + 8) == UINT32_MAX) return {};
    const std::uint32_t version = word_at(tables_, offset + 4) & 0xffff;
    const std::size_t length_field = offset + (version >= 5 ? 8 : 6);
    return tables_.substr(length_field + 4, word_at(tables_, length_field));
  }

  std::string_view tables_;
  std::set<std::string_view> names_;
  std::vector<BareRange> name_offsets_;
};

class LineCollector {
 public:
  explicit LineCollector(const LinesByFile& wanted) {
    for (const auto& file : wanted) wanted_[resolved(file.first)] = &file;
  }

  void read_unit(CompilationUnit& unit) {
    Dwarf_Files* files = nullptr;
    std::size_t count = 0;
    if (dwarf_getsrcfiles(unit.root(), &files, &count) != 0) return;
    std::unordered_map<const char*, FileLines*> wanted_here;  // libdw keeps one copy of each name.
    for (std::size_t index = 0; index < count; ++index) {
      const char* name = dwarf_filesrc(files, index, nullptr, nullptr);
      if (FileLines* lines = lines_of(unit.absolute_path(name))) wanted_here[name] = lines;
    }
    if (wanted_here.empty()) return;
    read_rows(unit, wanted_here);

    // A line that only calls an inlined function has no rows of its own.
    for (Dwarf_Die& call : unit.inlined_calls()) {
      const auto [file, position] = unit.call_position(&call);
      Line* line = line_of(wanted_here[file], position.line);
      if (line == nullptr) continue;
      for (const AddressRange& range : unit.code_of(&call)) {
        line->code.push_back(range);
        line->starts.emplace_back(position.column, range.begin);
      }
    }
  }

  std::vector<LineCode> lines() const {
    std::vector<LineCode> all;
    for (const auto& [path, lines] : found_) {
      for (const auto& [number, line] : lines) {
        all.push_back({path, number, line.code.empty() ? line.markers : line.code, line.starts});
      }
    }
    return all;
  }

 private:
  struct Line {
    std::vector<AddressRange> code;
    std::vector<AddressRange> markers;  // Where the statement begins, if it was merged into another's code.
    std::vector<std::pair<int, std::uint64_t>> starts;
  };
  using FileLines = std::map<int, Line>;

  // The build may have reached the sources through a symbolic link.
  static std::string resolved(const std::string& path) {
    std::error_code error;
    const std::string canonical = std::filesystem::weakly_canonical(path, error);
    return error ? path : canonical;
  }

  static Line* line_of(FileLines* lines, int number) {
    return lines != nullptr && lines->contains(number) ? &lines->at(number) : nullptr;
  }

  FileLines* lines_of(const std::string& path) {
    const auto [known, is_new] = by_spelling_.try_emplace(path, nullptr);
    if (!is_new) return known->second;
    const auto wanted = wanted_.find(resolved(path));
    if (wanted == wanted_.end()) return nullptr;
    const auto& [file, spans] = *wanted->second;
    FileLines& lines = found_[file];
    for (const LineSpan& span : spans) {
      for (int number = std::max(span.first, 1); number <= span.last; ++number) lines.try_emplace(number);
    }
    return known->second = &lines;
  }

  static void read_rows(CompilationUnit& unit, std::unordered_map<const char*, FileLines*>& wanted_here) {
    for (const LineRow& row : unit.line_rows()) {
      Line* line = line_of(wanted_here[row.file], row.line);
      if (line == nullptr) continue;
      if (row.range.begin < row.range.end || row.begins_statement)
        line->starts.emplace_back(row.column, row.range.begin);
      if (row.range.begin < row.range.end) {
        line->code.push_back(row.range);
      } else if (row.begins_statement) {
        line->markers.push_back({row.range.begin, row.range.begin + 1});
      }
    }
  }

  std::map<std::string, const LinesByFile::value_type*> wanted_;  // By resolved path.
  std::map<std::string, FileLines*> by_spelling_;                 // Null for a file that is not wanted.
  std::map<std::string, FileLines> found_;
};

}  // namespace

std::vector<LineCode> find_line_code(DebugInfo& info, const LinesByFile& wanted) {
  const UnitFilter filter(info.dwarf_file(), wanted);
  LineCollector collector(wanted);
  for (CompilationUnit& unit : info.units()) {
    if (filter.passes(unit)) collector.read_unit(unit);
  }
  return collector.lines();
}

}  // namespace coppice::detail
