#pragma once

#include <span>

#include "base/image.h"

namespace dcts {

/// A place in pixels, from a picture's top left corner: the first pixel's centre is (0.5, 0.5).
struct Spot {
  double x = 0;
  double y = 0;

  bool operator==(const Spot&) const = default;
};

/// What a round brush covers along a path.
struct Stroke {
  double radius = 0;
  std::vector<Spot> path;

  bool operator==(const Stroke&) const = default;
};

/// Sets to 1 each pixel whose centre a stroke covers. `corner` is where the mask's top left corner lies.
void paintStrokes(Image& mask, std::span<const Stroke> strokes, Spot corner = {});
/// Strokes that cover just what a mask marks: one for each run of pixels in a row. Throws Error for a mask so
/// speckled that they would be too many.
std::vector<Stroke> strokesOf(const Image& mask);

}  // namespace dcts
