// Gathers what the database knows of this line of history, and lays it out, the most urgent first.
#include "runner/html/page.hpp"

#include <algorithm>

#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "runner/html/keyframe_review.hpp"
#include "runner/html/sections.hpp"
#include "runner/html/style_sheet.hpp"
#include "runner/project/milestones.hpp"

namespace coppice::detail {
namespace {

// The policy is a second guard, behind the escaping: the page may load nothing and run nothing.
constexpr std::string_view page_metadata =
    R"(<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">)"
    R"(<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">)";

// A property that never ran on this line of history is shown by its runs elsewhere.
std::vector<PropertyRuns> runs_of_properties(Workspace& workspace) {
  std::vector<PropertyRuns> properties;
  const auto is_elsewhere = [&](const RunRecord& run) { return !workspace.history().includes(run.revision); };
  for (const PropertyKey& key : workspace.store().properties()) {
    std::vector<RunRecord> runs = workspace.store().runs().recent(key);
    if (!std::ranges::all_of(runs, is_elsewhere)) std::erase_if(runs, is_elsewhere);
    if (!runs.empty()) properties.push_back({key, std::move(runs)});
  }
  return properties;
}

struct LatestReach {
  Revision revision;
  LineReach lines;
  KeyframeReview keyframes{};
};

// Of all the searches at the revision that was searched last.
LatestReach latest_reach(const std::vector<PropertyRuns>& properties) {
  const auto newest = std::ranges::max_element(
      properties, {}, [](const PropertyRuns& property) { return property.last_search().recorded_at; });
  if (newest == properties.end()) return {};
  LatestReach reach{newest->last_search().revision, LineReach::of_run(newest->last_search())};
  for (const PropertyRuns& property : properties) {
    for (const RunRecord& run : property.runs) {
      if (run.revision == reach.revision) reach.lines.add(LineReach::of_run(run));
    }
    // Each run replays what those before it found.
    if (const RunRecord& last = property.last_search(); last.revision == reach.revision)
      reach.keyframes.add(concat(property.key.target, '.', property.key.property),
                          KeyframeReach::of_run(last));
  }
  return reach;
}

struct FailureCards {
  Html unresolved;
  Html resolved;
  std::size_t unresolved_count = 0;
  std::size_t new_count = 0;
};

FailureCards failure_cards(Workspace& workspace) {
  FailureCards cards;
  for (const Failure& failure : workspace.store().failures().all()) {
    const FailureHistory history = workspace.history_of(failure);
    Html& group = is_unresolved(history.state) ? cards.unresolved : cards.resolved;
    group = failure_card(workspace, failure, history) + group;
    cards.unresolved_count += is_unresolved(history.state) ? 1 : 0;
    const std::optional<OnBase> standing = workspace.standing_of(failure, history);
    cards.new_count += standing && is_new(*standing) ? 1 : 0;
  }
  return cards;
}

Html tile(const char* section, bool is_good, const std::string& figure, const std::string& caption) {
  return tag("a", {{"class", "card"}, {"href", concat('#', section)}},
             styled("b", is_good ? "good" : "bad", figure) + caption);
}

Html page_section(const char* id, const Html& title, const Html& body, const char* if_empty) {
  return tag("section", {{"id", id}},
             tag("h2", title) + (body.empty() ? styled("p", "faint", if_empty) : body));
}

}  // namespace

std::string report_page(Workspace& workspace, const SourceCoverage& coverage) {
  const std::vector<PropertyRuns> properties = runs_of_properties(workspace);
  const FailureCards failures = failure_cards(workspace);
  const auto [revision, reach, keyframes] = latest_reach(properties);

  std::size_t passed = 0;
  Html property_cards = properties.empty() ? Html() : property_table(properties);
  for (const PropertyRuns& property : properties) {
    passed += property.runs.front().status == "passed" ? 1 : 0;
    const auto kept = coverage.kept_inputs.find(concat(property.key.target, '.', property.key.property));
    property_cards += property_card(workspace, property,
                                    kept != coverage.kept_inputs.end() ? kept->second : std::vector<Json>());
  }

  Html tiles = tile("failures", failures.unresolved_count == 0, grouped(failures.unresolved_count),
                    concat(failures.unresolved_count == 1 ? "failure" : "failures", " open or regressed",
                           workspace.base() ? concat(", ", failures.new_count, " new") : "")) +
               tile("properties", passed == properties.size(), concat(passed, " of ", properties.size()),
                    "properties passed");
  if (reach.line_count() > 0) {
    tiles +=
        tile("changes", reach.run_count() == reach.line_count(),
             concat(grouped(reach.run_count()), " of ", grouped(reach.line_count())), "changed lines run");
  }
  if (!coverage.files.empty()) {
    tiles += tile("coverage", coverage.lines_reached() > 0,
                  concat(grouped(coverage.lines_reached()), " of ", grouped(coverage.line_count())),
                  "lines reached");
  }

  const Repository& repository = workspace.repository();
  const std::string title =
      repository.work_dir().empty() ? "Coppice report" : "Coppice report: " + name_of(repository.work_dir());
  const std::string since =
      reach.empty() ? "" : concat(" since ", reach.base, " (", short_id(reach.merge_base), ')');
  const Html body =
      tag("header", tag("h1", title) +
                        styled("p", "faint", "At " + describe_commit(repository, workspace.revision()))) +
      tag("nav", tiles) +
      page_section("failures", "Failures", failures.unresolved + failures.resolved,
                   "No failures are stored.") +
      page_section("changes", "Lines changed" + since, changed_files(workspace, reach, revision),
                   "The last search had no changed code to aim at.") +
      page_section("branches", "Branches", keyframes.html(), "The last search had no new or lost branch.") +
      page_section("properties", "Properties", property_cards, "No runs are stored.") +
      page_section("coverage", "Lines reached by the stored inputs", annotated_source(coverage),
                   "No test binary is built here, so the inputs could not be replayed.");
  const Html head =
      Html::literal(page_metadata) + tag("title", title) + tag("style", Html::literal(report_style_sheet));
  return concat("<!doctype html>\n",
                tag("html", {{"lang", "en"}}, tag("head", head) + tag("body", body)).markup(), '\n');
}

}  // namespace coppice::detail
