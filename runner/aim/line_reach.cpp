// The JSON form is a contract; docs/history.md describes it.
#include "runner/aim/line_reach.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace coppice::detail {

LineReach LineReach::from_json(const Json& changes) {
  if (changes.is_null()) return {};
  try {
    LineReach reach;
    reach.base = changes.at("base").text();
    reach.merge_base = changes.at("merge_base").text();
    reach.cut_short = changes.at("cut_short").as_bool();
    for (const Json& path : changes.at("absent").items()) reach.absent.insert(path.text());
    for (const Json& file : changes.at("files").items()) {
      std::map<int, bool>& lines = reach.files[file.at("path").text()];
      for (const Json& line : file.at("missed").items()) lines[static_cast<int>(line.as_int())] = false;
      for (const Json& line : file.at("run").items()) lines[static_cast<int>(line.as_int())] = true;
    }
    return reach;
  } catch (const Error&) {
    return {};
  }
}

LineReach LineReach::of_run(const RunRecord& run) {
  const Json* changes = run.details.find("changes");
  return changes != nullptr ? from_json(*changes) : LineReach();
}

Json LineReach::to_json() const {
  Json listed = Json::array();
  for (const auto& [path, lines] : files) {
    Json run = Json::array();
    Json missed = Json::array();
    for (const auto& [line, was_run] : lines) (was_run ? run : missed).push(line);
    listed.push(Json::object({{"path", path}, {"run", run}, {"missed", missed}}));
  }
  return Json::object({{"base", base},
                       {"merge_base", merge_base},
                       {"files", listed},
                       {"absent", Json::array_of({absent.begin(), absent.end()})},
                       {"cut_short", cut_short}});
}

std::size_t LineReach::line_count() const {
  std::size_t count = 0;
  for (const auto& [path, lines] : files) count += lines.size();
  return count;
}

std::size_t LineReach::run_count() const {
  std::size_t count = 0;
  for (const auto& [path, lines] : files) {
    for (const auto& [line, was_run] : lines) count += was_run ? 1 : 0;
  }
  return count;
}

void LineReach::mark_run(const std::string& file, int line) {
  if (files.contains(file) && files[file].contains(line)) files[file][line] = true;
}

void LineReach::add(const LineReach& other) {
  if (empty()) *this = other;
  if (other.merge_base != merge_base) return;
  for (const auto& [path, lines] : other.files) {
    std::map<int, bool>& own = files[path];
    for (const auto& [line, was_run] : lines) own[line] = own[line] || was_run;
  }
  std::erase_if(absent, [&](const std::string& path) { return !other.absent.contains(path); });
  cut_short = cut_short || other.cut_short;
}

// A span goes on over lines without code, but not over a gap so wide that it would mislead.
std::string LineReach::list_missed(std::size_t max_spans) const {
  constexpr std::int64_t widest_gap = 2;
  std::string text;
  std::size_t spans = 0;
  for (const auto& [path, lines] : files) {
    bool is_named = false;
    for (auto line = lines.begin(); line != lines.end();) {
      const auto [first, was_run] = *line++;
      if (was_run) continue;
      int last = first;
      while (line != lines.end() && !line->second && line->first <= last + widest_gap) last = (line++)->first;
      if (++spans > max_spans) continue;
      text += concat(is_named ? ", " : concat(text.empty() ? "" : "; ", path, ':'), first,
                     last > first ? concat('-', last) : "");
      is_named = true;
    }
  }
  return spans > max_spans ? concat(text, ", and ", grouped(spans - max_spans), " more") : text;
}

}  // namespace coppice::detail
