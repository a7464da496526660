#include "runner/html/keyframe_review.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_reviewed_keyframes = 100;
constexpr std::size_t max_reviewed_text_bytes = 200;

// Without a heading for them, the properties are left out.
Html keyframe_table(const std::map<NamedKeyframe, std::vector<std::string>>& keyframes, const char* title,
                    const char* properties_heading = nullptr) {
  std::vector<std::vector<Html>> rows;
  for (const auto& [keyframe, properties] : keyframes) {
    if (rows.size() == max_reviewed_keyframes) break;
    rows.push_back({tag("code", excerpt(keyframe.name, max_reviewed_text_bytes)),
                    tag("code", excerpt(keyframe.place(), max_reviewed_text_bytes))});
    if (properties_heading != nullptr)
      rows.back().push_back(tag("code", excerpt(join(properties, ", "), max_reviewed_text_bytes)));
  }
  std::vector<Html> headings{title, "Where"};
  if (properties_heading != nullptr) headings.emplace_back(properties_heading);
  const std::size_t rest = keyframes.size() - rows.size();
  return table(headings, rows) + (rest > 0 ? tag("p", concat("And ", grouped(rest), " more.")) : Html());
}

}  // namespace

void KeyframeReview::add(const std::string& property, const KeyframeReach& reach) {
  for (const NamedKeyframe& keyframe : reach.new_taken) taken_[keyframe].push_back(property);
  for (const NamedKeyframe& keyframe : reach.new_missed) missed_[keyframe].push_back(property);
  for (const NamedKeyframe& keyframe : reach.lost) lost_[keyframe].push_back(property);
}

Html KeyframeReview::html() const {
  Properties missed = missed_;
  std::erase_if(missed, [&](const auto& keyframe) { return taken_.contains(keyframe.first); });
  Html html;
  if (!taken_.empty() || !missed.empty()) {
    html += tag("p", concat("The properties took ", grouped(taken_.size()), " of the change's ",
                            plural(taken_.size() + missed.size(), "new branch outcome"), '.')) +
            keyframe_table(missed, "Never taken") + keyframe_table(taken_, "Taken", "By");
  }
  if (!lost_.empty()) {
    html +=
        tag("p", concat(plural(lost_.size(), "branch outcome"), " of the base can no longer be reached.")) +
        keyframe_table(lost_, "Lost", "By");
  }
  return html;
}

}  // namespace coppice::detail
