// Draws a Bresenham line on a small display. It skips straight to the visible part, and sets the very pixels
// that the unclipped line would.
//
// Domain: two end points whose coordinates are any signed 16-bit values, and a display whose width and height
// are 1..64. Other displays hold vacuously.
// Property: the pixels drawn are those of the ideal line that lie on the display, in order.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <utility>
#include <vector>

namespace subjects::line_raster {

struct Point {
  std::int16_t x, y;
  bool operator==(const Point&) const = default;
};

struct Input {
  Point from, to;
  std::uint8_t width, height;
};

// One axis of a line, measured from its start in its own direction.
struct Axis {
  int start, direction;
  std::int64_t length;
  std::int64_t enter, leave;  // The first and last offsets on the display.

  Axis(int from, int to, int size)
      : start(from),
        direction(to < from ? -1 : 1),
        length(std::abs(to - from)),
        enter(std::max(0, to < from ? from - (size - 1) : -from)),
        leave(std::min(std::abs(to - from), to < from ? from : size - 1 - from)) {}

  std::int16_t at(std::int64_t offset) const { return static_cast<std::int16_t>(start + direction * offset); }
};

// The first step along the major axis at which the minor axis has advanced by `offset`.
inline std::int64_t step_reaching(std::int64_t offset, const Axis& major, const Axis& minor, bool planted) {
  if (offset == 0) return 0;
  if (offset > minor.length) return major.length + 1;
  const double slope = static_cast<double>(minor.length) / major.length;
  const double steps = planted ? (offset - 0.5) / slope : (offset - 0.5) * major.length / minor.length;
  return static_cast<std::int64_t>(std::ceil(steps));
}

inline std::vector<Point> draw(const Input& line, bool planted) {
  Axis major(line.from.x, line.to.x, line.width), minor(line.from.y, line.to.y, line.height);
  if (major.enter > major.leave || minor.enter > minor.leave) return {};
  const bool steep = minor.length > major.length;
  if (steep) std::swap(major, minor);
  if (major.length == 0) return {line.from};

  const std::int64_t first = std::max(major.enter, step_reaching(minor.enter, major, minor, planted));
  const std::int64_t rise = 2 * minor.length, run = 2 * major.length;
  std::int64_t offset = (first * rise + major.length) / run, error = (first * rise + major.length) % run;
  std::vector<Point> pixels;
  for (std::int64_t step = first; step <= major.leave && offset <= minor.leave; ++step) {
    pixels.push_back(steep ? Point{minor.at(offset), major.at(step)}
                           : Point{major.at(step), minor.at(offset)});
    if ((error += rise) >= run) {
      error -= run;
      ++offset;
    }
  }
  return pixels;
}

// Rounds the line at each row or column of the display. Halves round towards its end.
inline std::vector<Point> ideal(Point from, Point to, int width, int height) {
  const std::int64_t dx = std::abs(to.x - from.x), dy = std::abs(to.y - from.y);
  std::vector<Point> pixels;
  if (dy > dx) {
    pixels = ideal({from.y, from.x}, {to.y, to.x}, height, width);
    for (Point& pixel : pixels) std::swap(pixel.x, pixel.y);
    return pixels;
  }
  const int left = std::max<int>(0, std::min(from.x, to.x));
  const int right = std::min<int>(width - 1, std::max(from.x, to.x));
  for (int x = left; x <= right; ++x) {
    const std::int64_t offset = dx == 0 ? 0 : (2 * dy * std::abs(x - from.x) + dx) / (2 * dx);
    const std::int64_t y = to.y < from.y ? from.y - offset : from.y + offset;
    if (y >= 0 && y < height) pixels.push_back({static_cast<std::int16_t>(x), static_cast<std::int16_t>(y)});
  }
  if (to.x < from.x) std::reverse(pixels.begin(), pixels.end());
  return pixels;
}

inline bool holds(const Input& input, bool planted = true) {
  if (input.width < 1 || input.width > 64 || input.height < 1 || input.height > 64) return true;
  return draw(input, planted) == ideal(input.from, input.to, input.width, input.height);
}

}  // namespace subjects::line_raster
