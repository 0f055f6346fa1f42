#include "photo/planes.h"

#include <algorithm>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "base/error.h"
#include "base/measurement.h"
#include "photo/scratches.h"

namespace dcts {
namespace {

constexpr int kLobes = 3;

double lanczos(double x) {
  const double t = std::numbers::pi * x;
  return std::abs(x) >= kLobes ? 0
         : std::abs(t) < 1e-6  ? 1
                               : kLobes * std::sin(t) * std::sin(t / kLobes) / (t * t);
}

Plane resampledRows(const Plane& plane, double origin, double step, int count) {
  const double width = std::max(step, 1.0);
  Plane result(count, plane.cols, 0.F);
  cv::parallel_for_({0, count}, [&](const cv::Range& rows) {
    for (int y = rows.start; y < rows.end; ++y) {
      const double centre = origin + (y + 0.5) * step - 0.5;
      const int first = cvCeil(centre - kLobes * width), last = cvFloor(centre + kLobes * width);
      double sum = 0;
      for (int i = first; i <= last; ++i) sum += lanczos((i - centre) / width);
      float* to = result[y];
      for (int i = first; i <= last; ++i) {
        const auto weight = float(lanczos((i - centre) / width) / sum);
        const float* from = plane[cv::borderInterpolate(i, plane.rows, cv::BORDER_REFLECT)];
        for (int x = 0; x < plane.cols; ++x) to[x] += weight * from[x];
      }
    }
  });
  return result;
}

Plane resampledColumns(const Plane& plane, double origin, double step, int count) {
  return resampledRows(plane.t(), origin, step, count).t();
}

}  // namespace

cv::Mat matOf(const PixelView& view) {
  return {view.height, view.width, CV_MAKETYPE(view.deep ? CV_16U : CV_8U, view.channels), view.data,
          view.stride};
}

cv::Matx33f toLumaChroma() {
  cv::Matx33f matrix;
  for (int row = 0; row < 3; ++row)
    for (int column = 0; column < 3; ++column) matrix(row, column) = float(kLumaChroma[row][column]);
  return matrix;
}

cv::Mat3f rgbLevels(const PixelView& view, const cv::Mat& pixels) {
  const int green = view.channels == 1 ? 0 : 1, red = view.blueFirst ? 2 : 0;
  cv::Mat rgb(pixels.size(), CV_MAKETYPE(pixels.depth(), 3));
  cv::mixChannels(pixels, rgb, std::vector<int>{red, 0, green, 1, 2 * green - red, 2});
  cv::Mat3f levels;
  rgb.convertTo(levels, CV_32F, view.deep ? 1.0 / 257 : 1);
  return levels;
}

Plane findTransparentPixels(const cv::Mat& pixels) {
  if (pixels.channels() != 4) return {};
  cv::Mat alpha;
  cv::extractChannel(pixels, alpha, 3);
  Plane mask;
  if (size_t(cv::countNonZero(alpha)) < alpha.total()) cv::Mat(alpha == 0).convertTo(mask, CV_32F, 1.0 / 255);
  return mask;
}

Planes3 readPlanes(const PixelView& photo, cv::Rect region) {
  constexpr int kBandRows = 32;  // stays in the cache
  const cv::Mat pixels = matOf(photo)(region);
  Planes3 planes{Plane(region.size()), Plane(region.size()), Plane(region.size())};
  cv::parallel_for_({0, (region.height + kBandRows - 1) / kBandRows}, [&](const cv::Range& bands) {
    for (int band = bands.start; band < bands.end; ++band) {
      const cv::Range rows(band * kBandRows, std::min((band + 1) * kBandRows, region.height));
      cv::Mat mixed;
      cv::transform(rgbLevels(photo, pixels.rowRange(rows)), mixed, toLumaChroma());
      std::array<cv::Mat, 3> parts{planes[0].rowRange(rows), planes[1].rowRange(rows),
                                   planes[2].rowRange(rows)};
      cv::split(mixed, parts.data());
    }
  });
  if (const Plane hidden = findTransparentPixels(pixels); !hidden.empty())
    for (Plane& plane : planes) plane = filledIn(plane, hidden);
  return planes;
}

Plane resampled(const Plane& plane, cv::Point2d origin, double step, cv::Size size) {
  // Columns take two transpositions, so they are done while the picture is small.
  if (step > 1)
    return resampledColumns(resampledRows(plane, origin.y, step, size.height), origin.x, step, size.width);
  return resampledRows(resampledColumns(plane, origin.x, step, size.width), origin.y, step, size.height);
}

Plane smoothed(const Plane& plane, double sigma) {
  Plane result;
  cv::GaussianBlur(plane, result, {}, sigma, sigma, cv::BORDER_REFLECT | cv::BORDER_ISOLATED);
  return result;
}

double ramp(double value, double from, double to) {
  const double t = std::clamp((value - from) / (to - from), 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

void throwIfStopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Stopped();
}

}  // namespace dcts
