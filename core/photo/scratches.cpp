#include "photo/scratches.h"

#include <opencv2/imgproc.hpp>

namespace dcts {
namespace {

/// From values times their weights. Where the weight falls short, the next coarser scale makes up for it.
Plane spreadKnown(const Plane& weighted, const Plane& weight) {
  Plane own;
  cv::divide(weighted, weight + 1e-12, own);
  if (std::max(weight.rows, weight.cols) <= 1) return own;
  Plane coarseWeighted, coarseWeight, around;
  cv::pyrDown(weighted, coarseWeighted);
  cv::pyrDown(weight, coarseWeight);
  cv::pyrUp(spreadKnown(coarseWeighted, coarseWeight), around, weight.size());
  const Plane trust = cv::min(Plane(2 * weight), 1.0);
  return around + trust.mul(own - around);
}

}  // namespace

Plane scratchMask(std::span<const Stroke> scratches, cv::Rect region) {
  Image mask(1, region.height, region.width);
  paintStrokes(mask, scratches, {double(region.x), double(region.y)});
  return Plane(region.height, region.width, mask.values.data()).clone();
}

Plane feathered(const Plane& mask) {
  return cv::max(mask, Plane(cv::min(Plane(2 * smoothed(mask, 0.8)), 1.0)));
}

Plane filledIn(const Plane& plane, const Plane& mask) {
  const Plane known = 1 - mask;
  return spreadKnown(plane.mul(known), known);
}

}  // namespace dcts
