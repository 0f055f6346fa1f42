#pragma once

#include <span>

#include "photo/planes.h"

namespace dcts {

/// What stands above the grain in `detail`, the part of a face that is finer than its canvas. At each of
/// `octaves` scales, the grain is what the quietest of the `places` hold, times `grainScale`.
Plane withoutGrain(const Plane& detail, std::span<const cv::Point> places, int octaves, double grainScale);

}  // namespace dcts
