// The changed lines, file by file, each marked as run or not.
#include <algorithm>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "runner/html/plot.hpp"
#include "runner/html/sections.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_source_bytes = 16 << 20;

// A path from the database is never opened: it only picks among the files that git says have changed.
std::map<std::string, std::string> changed_sources(Workspace& workspace, const LineReach& reach,
                                                   const Revision& revision) {
  const Revision& present = workspace.revision();
  if (present.commit != revision.commit || present.changes != revision.changes) return {};
  const Repository& repository = workspace.repository();
  std::map<std::string, std::string> sources;
  for (const auto& [path, ranges] : repository.changed_lines(reach.merge_base)) {
    const std::string name = path_within(path, repository.work_dir());
    if (name == path || !is_source_file(name) || !reach.files.contains(name)) continue;
    try {
      sources[name] = read_file(path, max_source_bytes);
    } catch (const Error&) {
      continue;  // Its lines are still listed by number.
    }
  }
  return sources;
}

Html file_card(const std::string& path, const std::map<int, bool>& lines, const std::string& source) {
  const std::vector<std::string_view> texts = lines_of(source);
  std::size_t run = 0;
  Html rows;
  for (const auto& [number, was_run] : lines) {
    const std::size_t index = static_cast<std::size_t>(number) - 1;
    run += was_run ? 1 : 0;
    rows += styled("tr", was_run ? "good" : "bad",
                   tag("td", concat(number)) + tag("td", was_run ? "run" : "not reached") +
                       tag("td", index < texts.size() ? excerpt(texts[index], 400) : ""));
  }
  const Html heading =
      tag("h3", path) + styled("span", "faint",
                               share_bar(static_cast<double>(run) / static_cast<double>(lines.size())) +
                                   concat(run, " of ", plural(lines.size(), "line"), " run"));
  Html::Attributes attributes{{"class", "card"}};
  if (run < lines.size()) attributes.emplace_back("open", "");
  return tag("details", attributes, styled("summary", "heading", heading) + styled("table", "source", rows));
}

}  // namespace

Html changed_files(Workspace& workspace, const LineReach& reach, const Revision& revision) {
  std::map<std::string, std::string> sources = changed_sources(workspace, reach, revision);
  Html html;
  if (reach.cut_short) html += styled("p", "faint", "A search ended early, and might have reached more.");
  for (const auto& [path, lines] : reach.files) html += file_card(path, lines, sources[path]);
  if (!reach.absent.empty()) {
    html +=
        tag("p", "In no test binary: " + tag("code", join({reach.absent.begin(), reach.absent.end()}, ", ")));
  }
  return html;
}

}  // namespace coppice::detail
