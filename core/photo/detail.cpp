#include "photo/detail.h"

#include <opencv2/imgproc.hpp>

#include "base/quantile.h"

namespace dcts {
namespace {

/// A Wiener gain from the power around each pixel.
void shrink(Plane& band, std::span<const cv::Point> places, double grainScale) {
  constexpr double kQuiet = 0.25, kMargin = 2.2;
  Plane power;
  cv::sqrBoxFilter(band, power, CV_32F, {5, 5});
  cv::blur(power, power, {5, 5});
  std::vector<float> powers(places.size());
  for (size_t i = 0; i < places.size(); ++i) powers[i] = power(places[i]);
  const auto grain = float(kMargin * grainScale * quantile(powers, kQuiet));
  for (int y = 0; y < band.rows; ++y) {
    float* row = band[y];
    const float* around = power[y];
    for (int x = 0; x < band.cols; ++x) row[x] *= std::max(1 - grain / (std::abs(around[x]) + 1e-6F), 0.F);
  }
}

}  // namespace

Plane withoutGrain(const Plane& detail, std::span<const cv::Point> places, int octaves, double grainScale) {
  Plane band = detail.clone();
  if (octaves <= 1 || std::min(detail.rows, detail.cols) < 8) {
    shrink(band, places, grainScale);
    return band;
  }
  Plane coarse, raised;
  cv::pyrDown(detail, coarse);
  cv::pyrUp(coarse, raised, detail.size());
  band -= raised;
  shrink(band, places, grainScale);
  std::vector<cv::Point> halved(places.begin(), places.end());
  for (cv::Point& place : halved) place = {place.x / 2, place.y / 2};
  cv::pyrUp(withoutGrain(coarse, halved, octaves - 1, grainScale), raised, detail.size());
  band += raised;
  return band;
}

}  // namespace dcts
