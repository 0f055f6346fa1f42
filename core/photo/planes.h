#pragma once

// The photo as floats in levels of 0 to 255, a plane per channel of kLumaChroma.

#include <array>
#include <opencv2/core.hpp>
#include <stop_token>

#include "photo/pixel_view.h"

namespace dcts {

using Plane = cv::Mat1f;
using Planes3 = std::array<Plane, 3>;

/// The luma of a gray of one level.
inline constexpr double kLumaPerLevel = 1.7320508;

cv::Mat matOf(const PixelView& view);
/// From RGB to the channels of kLumaChroma.
cv::Matx33f toLumaChroma();
/// Interleaved RGB levels of any of matOf()'s parts.
cv::Mat3f rgbLevels(const PixelView& view, const cv::Mat& pixels);
/// Returns a mask that is 1 where alpha is 0, or an empty plane if there is no such pixel.
Plane findTransparentPixels(const cv::Mat& pixels);
/// `region` lies within the photo. Colors under alpha 0 are replaced by an extrapolation of the visible ones.
Planes3 readPlanes(const PixelView& photo, cv::Rect region);

/// A Lanczos resampling that filters when it reduces. The result's corner lies at `origin` of `plane`, and
/// its pixels are `step` of those wide. Beyond its edges, `plane` is mirrored.
Plane resampled(const Plane& plane, cv::Point2d origin, double step, cv::Size size);
Plane smoothed(const Plane& plane, double sigma);
/// 0 up to `from`, 1 from `to`, and smooth between.
double ramp(double value, double from, double to);

void throwIfStopped(const std::stop_token& stop);

}  // namespace dcts
