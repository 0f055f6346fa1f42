#include "base/metrics.h"

#include <array>
#include <cmath>
#include <numeric>
#include <valarray>

#include "base/error.h"

namespace dcts {
namespace {

/// One channel in [0, 1].
struct Plane {
  int height;
  int width;
  std::valarray<double> values = std::valarray<double>(size_t(height) * width);
};

/// A channel, averaged over squares of `pool` pixels a side.
Plane unitPlane(const Image& image, int channel, int pool = 1) {
  Plane plane{image.height / pool, image.width / pool};
  for (int y = 0; y < plane.height * pool; ++y)
    for (int x = 0; x < plane.width * pool; ++x)
      plane.values[size_t(y / pool) * plane.width + x / pool] += toUnit(image.at(channel, y, x));
  plane.values /= pool * pool;
  return plane;
}

/// The separable window `taps`, applied wherever it fits whole.
template <size_t Side>
std::valarray<double> windowed(const Plane& plane, const std::array<double, Side>& taps) {
  const size_t stride = plane.width;
  const size_t height = plane.height + 1 - Side;
  const size_t width = plane.width + 1 - Side;
  std::valarray<double> out(height * width);
  std::vector<double> row(stride);
  for (size_t y = 0; y < height; ++y) {
    std::fill(row.begin(), row.end(), 0);
    for (size_t t = 0; t < Side; ++t)
      for (size_t x = 0; x < stride; ++x) row[x] += taps[t] * plane.values[(y + t) * stride + x];
    for (size_t x = 0; x < width; ++x)
      out[y * width + x] = std::inner_product(taps.begin(), taps.end(), &row[x], 0.0);
  }
  return out;
}

constexpr int kSsimSide = 11;

std::array<double, kSsimSide> ssimWindow() {
  constexpr double kSigma = 1.5;
  constexpr int kCentre = kSsimSide / 2;
  std::array<double, kSsimSide> taps{};
  for (int i = 0; i < kSsimSide; ++i) taps[i] = std::exp(-0.5 * std::pow((i - kCentre) / kSigma, 2));
  const double sum = std::accumulate(taps.begin(), taps.end(), 0.0);
  for (double& tap : taps) tap /= sum;
  return taps;
}

double planeSsim(const Plane& a, const Plane& b) {
  constexpr double kC1 = 0.01 * 0.01;
  constexpr double kC2 = 0.03 * 0.03;
  const auto mean = [&, taps = ssimWindow()](std::valarray<double> values) {
    return windowed({a.height, a.width, std::move(values)}, taps);
  };
  const std::valarray<double> meanA = mean(a.values);
  const std::valarray<double> meanB = mean(b.values);
  const std::valarray<double> squares = meanA * meanA + meanB * meanB;
  const std::valarray<double> product = meanA * meanB;
  const std::valarray<double> variances = mean(a.values * a.values + b.values * b.values) - squares;
  const std::valarray<double> covariance = mean(a.values * b.values) - product;
  const std::valarray<double> map =
      (2.0 * product + kC1) / (squares + kC1) * (2.0 * covariance + kC2) / (variances + kC2);
  return map.sum() / double(map.size());
}

/// The summed squares of an image less its 3×3 mean, the border left out.
double detailEnergy(const Image& image) {
  double sum = 0;
  for (int c = 0; c < image.channels; ++c) {
    const Plane plane = unitPlane(image, c);
    const std::valarray<double> detail =
        windowed(plane, std::array{0.0, 1.0, 0.0}) - windowed(plane, std::array{1.0 / 3, 1.0 / 3, 1.0 / 3});
    sum += (detail * detail).sum();
  }
  return sum;
}

void requireSide(const Image& image, int side) {
  if (std::min(image.height, image.width) < side)
    throw Error(
        text("A ", image.shape(), " picture is too small to score: it needs ", side, " pixels a side."));
}

}  // namespace

void requireSameShape(const Image& image, const Image& truth) {
  if (image.shape() != truth.shape())
    throw Error(text("Cannot score a ", image.shape(), " picture against a ", truth.shape(), " original."));
}

double ssim(const Image& image, const Image& truth) {
  requireSameShape(image, truth);
  requireSide(image, kSsimSide);
  const int pool = std::max(1, int(std::lrint(std::min(image.height, image.width) / 256.0)));
  double sum = 0;
  for (int c = 0; c < image.channels; ++c)
    sum += planeSsim(unitPlane(image, c, pool), unitPlane(truth, c, pool));
  return sum / image.channels;
}

double fineDetail(const Image& image, const Image& truth) {
  constexpr double kFlat = 1e-18;  // what rounding leaves of an even picture
  requireSameShape(image, truth);
  requireSide(image, 3);
  const double original = detailEnergy(truth);
  return original > kFlat ? std::sqrt(detailEnergy(image) / original) : 0;
}

}  // namespace dcts
