// The user's source, with the lines that stored inputs reach and the branches that stop them.
#include <algorithm>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "runner/html/plot.hpp"
#include "runner/html/sections.hpp"
#include "runner/report/coverage_report.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_annotated_bytes = 16 << 20;
constexpr std::size_t max_listed_blockers = 15;

using BlockersByLine = std::map<int, std::size_t>;  // Their ranks.

std::string blocker_anchor(std::size_t rank) { return concat('b', rank); }

// Its path comes from the debug information of a binary here, and never from the database.
std::string source_text(const std::string& path) {
  try {
    return read_file(path, max_annotated_bytes);
  } catch (const Error&) {
    return {};  // Its lines are still listed by number.
  }
}

// One element for each line, and no table: a browser lays out a hundred thousand of these at once.
Html annotated_lines(const SourceCoverage& coverage, const std::string& path,
                     const BlockersByLine& blockers) {
  const std::map<int, std::uint64_t>& lines = coverage.files.at(path).lines;
  const std::string source = source_text(path);
  std::vector<std::string_view> texts = lines_of(source);
  if (texts.empty()) texts.resize(static_cast<std::size_t>(std::clamp(lines.rbegin()->first, 0, 1 << 20)));
  Html html;
  for (int number = 1; std::string_view text : texts) {
    if (text.ends_with('\r')) text.remove_suffix(1);
    const auto line = lines.find(number);
    const auto blocker = blockers.find(number++);
    Html::Attributes attributes;
    if (line != lines.end()) attributes.emplace_back("class", line->second > 0 ? "run" : "missed");
    Html content = std::string(text.substr(0, 400));
    if (blocker != blockers.end()) {
      attributes.emplace_back("id", blocker_anchor(blocker->second));
      content += tag("mark", "Blocker: " + describe_blocker(coverage.blockers[blocker->second]));
    }
    html += tag("li", attributes, content);
  }
  return styled("ol", "listing", html);
}

Html blocker_table(const SourceCoverage& coverage) {
  std::vector<std::vector<Html>> rows;
  for (const Blocker& blocker : coverage.blockers) {
    if (rows.size() == max_listed_blockers) break;
    rows.push_back({tag("a", {{"href", '#' + blocker_anchor(rows.size())}},
                        concat(path_within(blocker.file, coverage.top), ':', blocker.line)),
                    blocker.closest ? concat(blocker.closest->left, " against ", blocker.closest->right) : "",
                    grouped(blocker.lines_behind), grouped(blocker.inputs)});
  }
  if (rows.empty()) return {};
  return styled("div", "card figures",
                table({"Branch that is never taken", "Closest operands", "Lines behind", "Inputs"}, rows));
}

}  // namespace

Html annotated_source(const SourceCoverage& coverage) {
  Html html;
  for (const std::string& problem : coverage.problems) html += styled("p", "doubt", problem);
  html += blocker_table(coverage);
  std::map<std::string, BlockersByLine> blockers;
  for (std::size_t rank = 0; const Blocker& blocker : coverage.blockers)
    blockers[blocker.file][blocker.line] = rank++;
  for (const auto& [path, file] : coverage.files) {
    const double share = static_cast<double>(file.lines_reached()) / static_cast<double>(file.lines.size());
    const Html heading = tag("h3", path_within(path, coverage.top)) +
                         styled("span", "faint",
                                share_bar(share) + concat(grouped(file.lines_reached()), " of ",
                                                          plural(file.lines.size(), "line"), ", ",
                                                          grouped(file.functions_reached()), " of ",
                                                          plural(file.functions.size(), "function")));
    html += styled("details", "card",
                   styled("summary", "heading", heading) + annotated_lines(coverage, path, blockers[path]));
  }
  return html;
}

}  // namespace coppice::detail
