// A failure: its cause, its value and its history.
#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "runner/html/sections.hpp"
#include "runner/project/milestones.hpp"
#include "runner/report/summary.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t shown_text_bytes = 64 << 10;

Html preformatted(const std::string& text) { return tag("pre", excerpt(text, shown_text_bytes)); }

Html folded(const char* title, const std::string& text) {
  return text.empty() ? Html() : tag("details", tag("summary", title) + preformatted(text));
}

Html history_table(Workspace& workspace, const Failure& failure, const FailureHistory& history) {
  std::vector<std::vector<Html>> rows;
  for (const Milestone& milestone : milestones_of(workspace, failure, history)) {
    rows.push_back({styled("span", "faint", milestone.event), milestone.description});
  }
  const std::string id = short_id(failure.hash);
  rows.push_back({styled("span", "faint", "Replay"), tag("code", "coppice replay " + id)});
  rows.push_back({styled("span", "faint", "Promote"), tag("code", "coppice promote " + id)});
  return styled("div", "facts", table({}, rows));
}

}  // namespace

Html failure_card(Workspace& workspace, const Failure& failure, const FailureHistory& history) {
  const std::string id = short_id(failure.hash);
  const std::string place = path_within(failure.location(), workspace.repository().work_dir());
  const Html heading =
      badge(state_name(history.state)) + tag("h3", full_name(failure.key)) +
      styled("span", "faint", concat(failure.kind, " failure ", id, place.empty() ? "" : " at ", place));
  const Html body = styled("div", "halves",
                           tag("div", preformatted(failure.message) +
                                          styled("div", "value", preformatted(failure.input.pretty()))) +
                               history_table(workspace, failure, history)) +
                    folded("Stack", describe_stack(failure.stack)) + folded("Output", failure.output) +
                    folded("Key-frames", join(failure.events, "\n")) +
                    folded("Before shrinking", failure.unshrunk ? failure.unshrunk->pretty() : "");
  Html::Attributes attributes{{"class", "card"}, {"id", id}};
  if (is_unresolved(history.state)) attributes.emplace_back("open", "");
  return tag("details", attributes, styled("summary", "heading", heading) + body);
}

}  // namespace coppice::detail
