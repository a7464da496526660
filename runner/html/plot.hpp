// Small plots as inline SVG. The style sheet colours them.
#pragma once

#include <string>
#include <vector>

#include "runner/html/markup.hpp"

namespace coppice::detail {

using AxisFormat = std::string (*)(double);

struct PlotPoint {
  double x = 0;
  double y = 0;
};

struct PlotBar {
  std::string label;
  std::string tooltip;
  double allowed = 0;  // Drawn pale, behind what was used.
  double used = 0;
  bool failed = false;
};

// Both axes start at zero. Each gives nothing for no data.
Html line_plot(const std::string& title, const std::vector<PlotPoint>& points, AxisFormat x_format,
               AxisFormat y_format);
Html bar_plot(const std::string& title, const std::vector<PlotBar>& bars, AxisFormat y_format);

Html share_bar(double share);  // From 0 to 1.

}  // namespace coppice::detail
