#pragma once

#include "photo/planes.h"

namespace dcts {

/// Each pixel's distance from the nearest of `seeds`, where crossing an edge of `luma` counts as a long way.
/// Colour spreads by it: along hair or skin, and hardly beyond. What is finer than `texture` pixels is no
/// edge.
Plane distanceWithin(const Plane& luma, const cv::Mat1b& seeds, double texture);
/// Passes over strands of hair.
inline constexpr double kHairTexture = 3;

}  // namespace dcts
