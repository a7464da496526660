// What a reviewer asks of a change: which of its branches were taken, and what can no longer be reached.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runner/html/markup.hpp"
#include "runner/keyframes/keyframe_reach.hpp"

namespace coppice::detail {

class KeyframeReview {
 public:
  void add(const std::string& property, const KeyframeReach& reach);

  Html html() const;  // Empty if there is nothing to say. It is one line long, and so fit for Markdown.

 private:
  using Properties = std::map<NamedKeyframe, std::vector<std::string>>;

  Properties taken_;
  Properties missed_;  // By some property.
  Properties lost_;
};

}  // namespace coppice::detail
