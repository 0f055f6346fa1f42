#include "photo/face_grid.h"

#include <opencv2/imgproc.hpp>

#include "base/error.h"
#include "photo/scratches.h"

namespace dcts {
namespace {

/// The width of a turned square of side 1, along the photo's axes.
double spanOf(const FaceFrame& frame) {
  return std::abs(std::cos(frame.angle)) + std::abs(std::sin(frame.angle));
}

/// The square of `side` around the plane's middle, with its axes at `angle`.
Plane turnedSquare(const Plane& plane, double angle, int side) {
  const FaceFrame square{{plane.cols / 2.0, plane.rows / 2.0}, double(side), angle};
  Plane result;
  cv::warpAffine(plane, result, frameToPhoto(square, side), {side, side},
                 cv::INTER_LANCZOS4 | cv::WARP_INVERSE_MAP, cv::BORDER_REFLECT);
  return result;
}

}  // namespace

cv::Rect boundsOf(const FaceFrame& frame, cv::Size photo, double growth) {
  const double reach = growth * spanOf(frame) * frame.side / 2;
  const auto within = [](double place, int size) { return int(std::clamp(place, 0.0, double(size))); };
  return {
      cv::Point(within(frame.centre.x - reach, photo.width), within(frame.centre.y - reach, photo.height)),
      cv::Point(within(frame.centre.x + reach + 1, photo.width),
                within(frame.centre.y + reach + 1, photo.height))};
}

cv::Matx23d frameToPhoto(const FaceFrame& frame, int side) {
  const double c = std::cos(frame.angle) * frame.side / side, s = std::sin(frame.angle) * frame.side / side;
  const Spot first = frame.at(1.0 / side - 1, 1.0 / side - 1);
  return {c, -s, first.x - 0.5, s, c, first.y - 0.5};
}

cv::Point2d placeInFrame(const FaceFrame& frame, Spot spot) {
  const double c = std::cos(frame.angle), s = std::sin(frame.angle);
  const double x = spot.x - frame.centre.x, y = spot.y - frame.centre.y;
  return cv::Point2d(c * x + s * y, c * y - s * x) * (2 / frame.side);
}

FaceGrid::FaceGrid(const PixelView& photo, const FaceFrame& frame, std::span<const Stroke> scratches)
    : frame_(frame), unturnedSide_(2 * cvCeil(spanOf(frame) * kCanvasSide / 2) + 8) {
  constexpr double kFeatures = 0.3, kMostExcess = 4;
  const cv::Size size(photo.width, photo.height);
  if (boundsOf(frame, size, kFeatures).empty() ||
      frame.side > kMostExcess * std::max(size.width, size.height))
    throw Error("This face lies outside the photo.");
  corner_ = cv::Point2d(frame.centre.x, frame.centre.y) - cv::Point2d(1, 1) * (step() * unturnedSide_ / 2);
  const cv::Rect region = boundsOf(frame, size, 1.1 * kCanvasSide / kFaceSide);
  const auto onCanvas = [&](const Plane& plane) {
    return turnedSquare(
        resampled(plane, corner_ - cv::Point2d(region.tl()), step(), {unturnedSide_, unturnedSide_}),
        frame.angle, kCanvasSide);
  };
  Planes3 planes = readPlanes(photo, region);
  if (!scratches.empty()) {
    constexpr double kTouched = 0.2;
    const Plane mask = scratchMask(scratches, region);
    for (Plane& plane : planes) plane = filledIn(plane, mask);
    cv::threshold(onCanvas(mask)(kFaceOnCanvas), scratched_, kTouched, 1, cv::THRESH_BINARY);
  }
  for (int c = 0; c < 3; ++c) canvas_[c] = onCanvas(planes[c]);
}

Plane FaceGrid::inPhoto(const Plane& plane, cv::Rect region, int zoom) const {
  return resampled(turnedSquare(plane, -frame_.angle, unturnedSide_),
                   (cv::Point2d(region.tl()) - corner_) / step(), 1 / (step() * zoom), region.size() * zoom);
}

}  // namespace dcts
