// A property: what its searches covered and cost, its traces and its labels.
#include <algorithm>

#include "base/error.hpp"
#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "runner/html/plot.hpp"
#include "runner/html/sections.hpp"
#include "runner/project/milestones.hpp"
#include "runner/report/summary.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t plotted_commits = 40;

std::string seconds_text(double seconds) { return format_duration(Seconds(std::clamp(seconds, 0.0, 1e9))); }

std::string anchor_of(const PropertyKey& key) { return "p" + short_id(content_hash(full_name(key))); }

const Json& detail_of(const RunRecord& run, std::string_view name, const Json& otherwise) {
  const Json* found = run.details.find(name);
  return found != nullptr ? *found : otherwise;
}

Html coverage_plot(const RunRecord& run) {
  const Json none = Json::array();
  std::vector<PlotPoint> points;
  for (const Json& sample : detail_of(run, "history", none).items()) {
    if (sample.items().size() > 2)
      points.push_back({sample.items()[0].as_double(), sample.items()[2].as_double()});
  }
  if (run.executions > 0) points.push_back({run.search_seconds, static_cast<double>(run.coverage)});
  return line_plot("Coverage during the last search", points, seconds_text, abbreviated);
}

Html budget_plot(const Repository& repository, const std::vector<RunRecord>& runs) {
  std::set<std::string> commits;
  std::vector<PlotBar> bars;
  for (const RunRecord& run : runs) {
    if (bars.size() == plotted_commits || !commits.insert(run.revision.commit).second) continue;
    bars.push_back({run.revision.commit.substr(0, 7),
                    concat(describe_commit(repository, run.revision), ": ", run.status, " after ",
                           seconds_text(run.search_seconds),
                           run.budget_seconds > 0 ? " of " + seconds_text(run.budget_seconds) : "",
                           ", coverage ", grouped(run.coverage)),
                    run.budget_seconds, run.search_seconds,
                    run.status != "passed" && run.status != "interrupted"});
  }
  std::ranges::reverse(bars);
  return bar_plot("Budget and time searched, by commit", bars, seconds_text);
}

Html story(const std::vector<std::string>& frames, std::size_t reached) {
  Html html;
  for (std::size_t i = 0; i < frames.size(); ++i)
    html += styled("li", i < reached ? "good" : "faint", frames[i]);
  return styled("ol", "story", html);
}

Html trace_table(const Store& store, const RunRecord& run) {
  const Json none = Json::array();
  std::set<std::vector<std::string>> shown;
  std::vector<std::vector<Html>> rows;
  for (const Json& trace : detail_of(run, "traces", none).items()) {
    const Json& cost = trace.at("reached_after_executions");
    shown.insert(trace.at("frames").texts());
    rows.push_back({story(trace.at("frames").texts(), trace.at("frames_reached").as_uint()),
                    badge(trace.at("reached").as_bool() ? "reached" : "not reached"),
                    cost.is_null() ? "" : plural(cost.as_uint(), "execution")});
  }
  for (const StoredTrace& trace : store.traces().of(run.key)) {
    if (!shown.insert(trace.frames).second) continue;
    rows.push_back({story(trace.frames, 0), badge(trace.confirmed ? "recorded" : "provisional"), ""});
  }
  return table({"Trace", "", "Cost"}, rows);
}

// How many of the search's executions had each label, or each key-frame.
Html share_table(const RunRecord& run, std::string_view name, const char* heading) {
  const Json none = Json::object();
  const std::uint64_t discarded = std::min(detail_of(run, "discarded", 0).as_uint(), run.executions);
  const auto accepted = static_cast<double>(std::max<std::uint64_t>(run.executions - discarded, 1));
  std::vector<std::vector<Html>> rows;
  for (const auto& [label, count] : detail_of(run, name, none).members()) {
    const double share = std::clamp(count.as_double() / accepted, 0.0, 1.0);
    rows.push_back({label, share_bar(share) + (share == 0      ? "never"
                                               : share < 0.001 ? "< 0.1%"
                                                               : three_digits(100 * share) + '%')});
  }
  return table({heading, "Share of inputs"}, rows);
}

Html discard_table(const RunRecord& run) {
  const Json none = Json::object();
  std::vector<std::vector<Html>> rows;
  for (const auto& [cause, count] : detail_of(run, "discards", none).members()) {
    const double share = std::clamp(
        count.as_double() / static_cast<double>(std::max<std::uint64_t>(run.executions, 1)), 0.0, 1.0);
    rows.push_back({cause, share_bar(share) + (three_digits(100 * share) + '%')});
  }
  return table({"Discarded by", "Share of inputs"}, rows);
}

Html coverage_by_commit_plot(const std::vector<RunRecord>& runs) {
  std::set<std::string> commits;
  std::vector<PlotBar> bars;
  for (const RunRecord& run : runs) {
    if (run.coverage == 0 || bars.size() == plotted_commits || !commits.insert(run.revision.commit).second)
      continue;
    bars.push_back({run.revision.commit.substr(0, 7), plural(run.coverage, "coverage point"), 0,
                    static_cast<double>(run.coverage), false});
  }
  std::ranges::reverse(bars);
  return bars.size() < 2 ? Html() : bar_plot("Coverage, by commit", bars, abbreviated);
}

Html search_details(Workspace& workspace, const PropertyRuns& property) {
  const RunRecord& run = property.last_search();
  const Json* reason = run.details.find("budget_reason");
  try {
    return (reason != nullptr && reason->is_string() ? styled("p", "faint", reason->text()) : Html()) +
           styled("div", "halves",
                  coverage_plot(run) + budget_plot(workspace.repository(), property.runs) +
                      coverage_by_commit_plot(property.runs)) +
           trace_table(workspace.store(), run) +
           styled("div", "halves",
                  share_table(run, "labels", "Label") + share_table(run, "keyframes", "Key-frame") +
                      discard_table(run));
  } catch (const Error& error) {
    return styled("p", "doubt", concat("The details of its last search cannot be read: ", error.what()));
  }
}

}  // namespace

const RunRecord& PropertyRuns::last_search() const {
  // A search ends before its first new input when a stored one fails.
  const auto found = std::ranges::find_if(
      runs, [](const RunRecord& run) { return run.executions > 0 || !LineReach::of_run(run).empty(); });
  return found != runs.end() ? *found : runs.front();
}

Html property_table(const std::vector<PropertyRuns>& properties) {
  std::vector<std::vector<Html>> rows;
  for (const PropertyRuns& property : properties) {
    const RunRecord& search = property.last_search();
    rows.push_back({tag("a", {{"href", '#' + anchor_of(property.key)}}, full_name(property.key)),
                    badge(property.runs.front().status), seconds_text(search.search_seconds),
                    grouped(search.executions), grouped(search.coverage), grouped(search.corpus_size)});
  }
  return styled("div", "card figures",
                table({"Property", "Last run", "Last search", "New inputs", "Coverage", "Corpus"}, rows));
}

Html property_card(Workspace& workspace, const PropertyRuns& property, const std::vector<Json>& kept_inputs) {
  const RunRecord& last = property.runs.front();
  const Html heading =
      badge(last.status) + tag("h3", full_name(property.key)) +
      styled("span", "faint", "at " + describe_commit(workspace.repository(), last.revision));
  return tag(
      "article", {{"class", "card"}, {"id", anchor_of(property.key)}},
      styled("div", "heading", heading) + search_details(workspace, property) + input_picture(kept_inputs));
}

}  // namespace coppice::detail
