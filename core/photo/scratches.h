#pragma once

#include "base/strokes.h"
#include "photo/planes.h"

namespace dcts {

/// 1 on the pixels of `region` that the strokes cover.
Plane scratchMask(std::span<const Stroke> scratches, cv::Rect region);
/// The mask, with an edge that fades outwards over a pixel or two.
Plane feathered(const Plane& mask);
/// The plane, with what the mask marks filled smoothly from around it.
Plane filledIn(const Plane& plane, const Plane& mask);

}  // namespace dcts
