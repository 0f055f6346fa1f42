#pragma once

#include <algorithm>
#include <cmath>
#include <map>

#include "photo/planes.h"

namespace dcts {

/// Luma and chroma to add to the photo, before any mask. Sixteen bits halve what a large face holds on to.
struct FaceLayer {
  static constexpr float kStepsPerLevel = 64;

  cv::Rect bounds;
  std::array<cv::Mat1s, 3> change;
  /// 1 on scratches, where the change holds in full however near the frame's edge. Empty for none.
  Plane mended;
  /// By enlargement, the luma that the prior drew between the photo's pixels. Empty for a large face.
  std::map<int, Plane> finer;
};

/// A rounded square: 1 within 0.8 of a frame's half-size from its center, and 0 from its edge on. `u` and `v`
/// run from -1 to 1 across the frame.
inline float computeFrameMask(float u, float v) {
  constexpr float kSolidRadius = 0.8F;
  const float radius = std::sqrt(std::sqrt(u * u * u * u + v * v * v * v));
  const float t = std::clamp((1 - radius) / (1 - kSolidRadius), 0.F, 1.F);
  return t * t * (3 - 2 * t);
}

}  // namespace dcts
