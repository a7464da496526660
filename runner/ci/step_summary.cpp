// Each runner adds its results to a file beside the summary, and writes Coppice's part of the summary anew.
// That part is HTML, in which Markdown leaves users' text alone.
#include "runner/ci/step_summary.hpp"

#include <algorithm>

#include "base/failure_id.hpp"
#include "base/files.hpp"
#include "runner/aim/line_reach.hpp"
#include "runner/html/keyframe_review.hpp"
#include "runner/html/markup.hpp"
#include "runner/report/summary.hpp"
#include "runner/system/system.hpp"

namespace coppice::detail {
namespace {

constexpr std::string_view opening_mark = "<!-- coppice -->\n";
constexpr std::string_view closing_mark = "<!-- end of coppice -->\n";

// GitHub drops a summary of more than 1 MiB, and escaping can make a text six times as long.
constexpr std::size_t summarised_failure_bytes = 16 << 10;
constexpr std::size_t summarised_failures_bytes = 512 << 10;
constexpr std::size_t summarised_properties = 1000;
constexpr std::size_t max_summary_file_bytes = 256 << 20;

Json summary_entry(const PropertyRun& run, const Standings& standings) {
  Json details = Json::array();
  const auto add = [&](const std::string& title, const std::string& text) {
    details.push(Json::object({{"title", title}, {"text", excerpt(text, summarised_failure_bytes)}}));
  };
  for (const Failure& failure : run.failures) {
    add(concat(failure.kind, " failure ", short_id(failure.hash), standing_aside(standings, failure.hash)),
        describe_failure(failure));
  }
  for (const Message& message : run.messages) {
    if (message.level == Message::Level::error) add("error", message.text);
  }
  const auto reached = std::ranges::count_if(run.traces, &ReportedTrace::reached);
  return Json::object(
      {{"status", run.verdict()},
       {"cells", Json::array({grouped(run.replayed), grouped(run.search.executions),
                              format_duration(run.search.elapsed), grouped(run.search.coverage),
                              run.traces.empty() ? "" : concat(reached, " of ", run.traces.size())})},
       {"details", details},
       {"changes", run.changes},
       {"derived_keyframes", run.derived_keyframes}});
}

Html summarised_details(const Json& entries) {
  Html html;
  for (const auto& [name, entry] : entries.members()) {
    for (const Json& detail : entry.at("details").items()) {
      if (html.markup().size() > summarised_failures_bytes) return html + tag("p", "The log has more.");
      html += tag("h3", tag("code", name) + ": " + detail.at("title").text()) +
              tag("pre", detail.at("text").text());
    }
  }
  return html;
}

Html summarised_changes(const Json& entries) {
  LineReach reach;
  for (const auto& [name, entry] : entries.members()) reach.add(LineReach::from_json(entry.at("changes")));
  if (reach.empty()) return {};
  Html html = tag("h3", "Changed lines");
  if (reach.line_count() > 0) {
    html += tag("p", concat("The properties ran ", grouped(reach.run_count()), " of ",
                            plural(reach.line_count(), "line"), " of code changed since ") +
                         tag("code", reach.base) + "." +
                         (reach.cut_short ? " A search ended early, and might have reached more." : ""));
  }
  if (reach.run_count() < reach.line_count()) {
    html += tag("p", "No property reached " + tag("code", reach.list_missed(200)));
  }
  if (!reach.absent.empty()) {
    html +=
        tag("p", "In no test binary: " + tag("code", join({reach.absent.begin(), reach.absent.end()}, ", ")));
  }
  return html;
}

Html summarised_keyframes(const Json& entries) {
  KeyframeReview review;
  for (const auto& [name, entry] : entries.members())
    review.add(name, KeyframeReach::from_json(entry.at("derived_keyframes")));
  const Html html = review.html();
  return html.empty() ? html : tag("h3", "Branches") + html;
}

std::string summary_text(const Json& entries) {
  std::map<std::string, std::size_t> counts;
  std::map<std::pair<bool, std::string>, const Json*> failed_first;
  for (const auto& [name, entry] : entries.members()) {
    ++counts[entry.at("status").text()];
    failed_first[{entry.at("status").text() == "passed", name}] = &entry;
  }
  std::vector<std::string> totals;
  for (const auto& [status, count] : counts) totals.push_back(concat(count, ' ', status));
  std::vector<std::vector<Html>> rows;
  for (const auto& [order, entry] : failed_first) {
    if (rows.size() == summarised_properties) break;
    const Html status = entry->at("status").text();
    rows.push_back({tag("code", order.second), order.first ? status : tag("b", status)});
    for (const Json& cell : entry->at("cells").items()) rows.back().emplace_back(cell.text());
  }
  const Html html =
      tag("h2", "Coppice: " + join(totals, ", ")) + summarised_details(entries) +
      summarised_changes(entries) + summarised_keyframes(entries) +
      table({"Property", "Result", "Replayed", "New inputs", "Searched", "Coverage", "Traces"}, rows);
  return concat(opening_mark, '\n', html.markup(), "\n\n", closing_mark);
}

}  // namespace

void add_to_step_summary(const std::string& path, const std::vector<PropertyRun>& runs,
                         const Standings& standings) {
  const FileLock lock(path);
  std::string page = read_file(path, max_summary_file_bytes);
  const std::size_t begin = page.find(opening_mark);
  const std::size_t end = page.find(closing_mark, begin);
  const bool is_first = end == std::string::npos;

  const std::string results = path + ".coppice.json";
  Json entries = is_first || !path_exists(results) ? Json::object()
                                                   : Json::parse(read_file(results, max_summary_file_bytes));
  for (const PropertyRun& run : runs) entries.set(full_name(run.key()), summary_entry(run, standings));
  write_plain_file(results, entries.compact());

  if (is_first) {
    page += concat(page.empty() ? "" : "\n", summary_text(entries));
  } else {
    page.replace(begin, end + closing_mark.size() - begin, summary_text(entries));
  }
  write_plain_file(path, page);
}

}  // namespace coppice::detail
