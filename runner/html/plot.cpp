// Scales, axes and marks. The numbers may come from any database, so each is first made drawable.
#include "runner/html/plot.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace coppice::detail {
namespace {

constexpr double plot_left = 46;
constexpr double plot_right = 450;
constexpr double plot_top = 10;
constexpr double plot_bottom = 130;

double drawable(double value) { return value > 0 ? std::min(value, 1e12) : 0; }
std::string pixels(double value) { return three_digits(value); }

// The least round number that is not below `value`, and whose half is round too.
double round_up(double value) {
  if (value < 1e-6) return 1;
  const double unit = std::pow(10, std::floor(std::log10(value)));
  for (const double step : {1, 2, 3, 4, 6, 8}) {
    if (step * unit >= value) return step * unit;
  }
  return 10 * unit;
}

double y_of(double value, double top) {
  return plot_bottom - (plot_bottom - plot_top) * drawable(value) / top;
}

Html axis_label(double x, double y, const char* anchor, const std::string& text) {
  return tag("text", {{"x", pixels(x)}, {"y", pixels(y)}, {"text-anchor", anchor}}, text);
}

Html x_label(double x, const char* anchor, const std::string& text) {
  return axis_label(x, plot_bottom + 16, anchor, text);
}

Html framed(const std::string& title, double top, AxisFormat format, const Html& marks) {
  Html grid;
  for (const double value : {0.0, top / 2, top}) {
    const double y = y_of(value, top);
    grid += tag(
        "path",
        {{"class", "grid"}, {"d", concat('M', pixels(plot_left), ' ', pixels(y), 'H', pixels(plot_right))}},
        {});
    grid += axis_label(plot_left - 6, y + 4, "end", value == 0 ? "0" : format(value));
  }
  return tag("figure", tag("figcaption", title) +
                           tag("svg", {{"viewBox", "0 0 456 152"}, {"role", "img"}, {"aria-label", title}},
                               grid + marks));
}

}  // namespace

Html line_plot(const std::string& title, const std::vector<PlotPoint>& points, AxisFormat x_format,
               AxisFormat y_format) {
  if (points.empty()) return {};
  double end = 1e-6;
  double top = 0;
  for (const PlotPoint& point : points) {
    end = std::max(end, drawable(point.x));
    top = std::max(top, drawable(point.y));
  }
  top = round_up(top);
  std::string line = concat('M', pixels(plot_left), ' ', pixels(plot_bottom));
  for (const PlotPoint& point : points) {
    line += concat('L', pixels(plot_left + (plot_right - plot_left) * drawable(point.x) / end), ' ',
                   pixels(y_of(point.y, top)));
  }
  return framed(title, top, y_format,
                tag("path", {{"class", "area"}, {"d", concat(line, 'V', pixels(plot_bottom), 'Z')}}, {}) +
                    tag("path", {{"class", "line"}, {"d", line}}, {}) + x_label(plot_left, "start", "0") +
                    x_label((plot_left + plot_right) / 2, "middle", x_format(end / 2)) +
                    x_label(plot_right, "end", x_format(end)));
}

Html bar_plot(const std::string& title, const std::vector<PlotBar>& bars, AxisFormat y_format) {
  if (bars.empty()) return {};
  constexpr std::size_t most_labels = 6;
  double top = 0;
  for (const PlotBar& bar : bars) top = std::max({top, drawable(bar.allowed), drawable(bar.used)});
  top = round_up(top);
  const double pitch =
      (plot_right - plot_left - 16) / static_cast<double>(std::max(bars.size(), most_labels));
  const std::size_t label_interval = (bars.size() + most_labels - 1) / most_labels;
  Html marks;
  for (std::size_t i = 0; i < bars.size(); ++i) {
    const PlotBar& bar = bars[i];
    const double middle = plot_left + pitch * (static_cast<double>(i) + 0.5);
    const auto column = [&](const char* style_class, double value) {
      const double y = std::min(y_of(value, top), plot_bottom - 2);
      return tag("rect",
                 {{"class", style_class},
                  {"x", pixels(middle - 0.35 * pitch)},
                  {"y", pixels(y)},
                  {"width", pixels(0.7 * pitch)},
                  {"height", pixels(plot_bottom - y)}},
                 {});
    };
    marks += styled("g", bar.failed ? "bad" : "good",
                    tag("title", bar.tooltip) + column("area", bar.allowed) + column("used", bar.used));
    if ((bars.size() - 1 - i) % label_interval == 0) marks += x_label(middle, "middle", bar.label);
  }
  return framed(title, top, y_format, marks);
}

Html share_bar(double share) {
  return styled(
      "span", "share",
      tag("span", {{"style", concat("width:", pixels(100 * std::min(drawable(share), 1.0)), '%')}}, {}));
}

}  // namespace coppice::detail
