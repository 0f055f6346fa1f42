#include "base/strokes.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"

namespace dcts {
namespace {

void paintSegment(Image& mask, Spot from, Spot to, double radius) {
  const auto reach = [radius](double a, double b, int size) {
    return std::pair(int(std::clamp(std::min(a, b) - radius, 0.0, double(size))),
                     int(std::clamp(std::max(a, b) + radius + 1, 0.0, double(size))));
  };
  const auto [left, right] = reach(from.x, to.x, mask.width);
  const auto [top, bottom] = reach(from.y, to.y, mask.height);
  const double across = to.x - from.x, down = to.y - from.y;
  const double lengthSquared = std::max(across * across + down * down, 1e-12);
  for (int row = top; row < bottom; ++row)
    for (int column = left; column < right; ++column) {
      const double x = column + 0.5 - from.x, y = row + 0.5 - from.y;
      const double along = std::clamp((x * across + y * down) / lengthSquared, 0.0, 1.0);
      const double offX = x - along * across, offY = y - along * down;
      if (offX * offX + offY * offY <= radius * radius) mask.at(0, row, column) = 1;
    }
}

}  // namespace

void paintStrokes(Image& mask, std::span<const Stroke> strokes, Spot corner) {
  const auto inMask = [corner](Spot spot) { return Spot{spot.x - corner.x, spot.y - corner.y}; };
  for (const Stroke& stroke : strokes)
    for (size_t i = 0; i < stroke.path.size(); ++i)
      paintSegment(mask, inMask(stroke.path[i > 0 ? i - 1 : 0]), inMask(stroke.path[i]), stroke.radius);
}

std::vector<Stroke> strokesOf(const Image& mask) {
  constexpr size_t kMostRuns = 100'000;
  std::vector<Stroke> strokes;
  for (int y = 0; y < mask.height; ++y)
    for (int x = 0; x < mask.width; ++x) {
      if (mask.at(0, y, x) == 0) continue;
      const Spot spot{x + 0.5, y + 0.5};
      if (x == 0 || mask.at(0, y, x - 1) == 0) strokes.push_back({0.5, {spot, spot}});
      strokes.back().path.back() = spot;
      if (strokes.size() > kMostRuns)
        throw Error(text("The mask is too speckled: its rows hold over ", kMostRuns, " separate marks."));
    }
  return strokes;
}

}  // namespace dcts
