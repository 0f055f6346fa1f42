#include "photo/grain.h"

#include <algorithm>
#include <numbers>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "photo/face_grid.h"

#include "base/quantile.h"

namespace dcts {
namespace {

/// Rings of the 8×8 DCT. Ring r lies at r/16 cycles a pixel.
constexpr int kRings = 9;
using RingPowers = std::array<std::array<float, kRings>, 3>;

int ringOf(int u, int v) {
  return std::min(cvRound(std::sqrt(float(u * u + v * v))), kRings - 1);
}

std::vector<RingPowers> patchPowers(const Planes3& planes) {
  constexpr double kPatches = 4000, kDarkest = 10, kBrightest = 245;
  const int stride = int(std::sqrt(double(planes[0].total()) / kPatches)) | 1;  // odd: off JPEG's grid
  std::array<float, kRings> counts{};
  for (int i = 0; i < 64; ++i) ++counts[ringOf(i / 8, i % 8)];
  std::vector<RingPowers> patches;
  for (int y = 0; y + 8 <= planes[0].rows; y += stride)
    for (int x = 0; x + 8 <= planes[0].cols; x += stride) {
      RingPowers powers{};
      for (int c = 0; c < 3; ++c) {
        const auto spectrum = blockSpectrum(planes[c], x, y);
        for (int i = 0; i < 64; ++i) {
          const int ring = ringOf(i / 8, i % 8);
          powers[c][ring] += spectrum.val[i] * spectrum.val[i] / counts[ring];
        }
      }
      const double level = std::sqrt(powers[0][0]) / (8 * kLumaPerLevel);
      if (level > kDarkest && level < kBrightest) patches.push_back(powers);  // clipping hides noise
    }
  return patches;
}

/// Patches are ranked by the other rings, since choosing by this one would choose its luckiest noise.
std::array<double, 3> flattestPower(const std::vector<RingPowers>& patches, int ring) {
  constexpr double kShare = 0.1;
  constexpr int kLastRankingRing = 4;
  std::vector<float> activity(patches.size());
  for (size_t i = 0; i < patches.size(); ++i)
    for (int other = 1; other <= kLastRankingRing; ++other)
      if (other != ring) activity[i] += float(other) * patches[i][0][other];
  std::vector<float> order = activity;
  const float most = quantile(order, kShare);
  std::array<double, 3> sum{};
  int count = 0;
  for (size_t i = 0; i < patches.size(); ++i)
    if (activity[i] <= most) {
      for (int c = 0; c < 3; ++c) sum[c] += patches[i][c][ring];
      ++count;
    }
  for (double& power : sum) power /= std::max(count, 1);
  return sum;
}

}  // namespace

cv::Matx<float, 8, 8> blockSpectrum(const Plane& plane, int x, int y) {
  using Block = cv::Matx<float, 8, 8>;
  static const Block kBasis = [] {
    Block basis;
    for (int u = 0; u < 8; ++u)
      for (int i = 0; i < 8; ++i)
        basis(u, i) =
            float(std::sqrt(u == 0 ? 0.125 : 0.25) * std::cos(std::numbers::pi * u * (i + 0.5) / 8));
    return basis;
  }();
  Block block;
  for (int row = 0; row < 8; ++row) std::copy_n(&plane(y + row, x), 8, &block(row, 0));
  return kBasis * block * kBasis.t();
}

double interpolated(std::span<const double> xs, std::span<const double> ys, double x) {
  const size_t next = std::ranges::upper_bound(xs, x) - xs.begin();
  if (next == 0) return ys.front();
  if (next == xs.size()) return ys.back();
  return std::lerp(ys[next - 1], ys[next], (x - xs[next - 1]) / (xs[next] - xs[next - 1]));
}

Grain::Grain(const PixelView& photo, const FaceFrame& frame) {
  // A small face has few flat patches of its own. A large one is also measured at coarser scales, where film
  // grain lies, for as long as skin is flat there.
  constexpr double kLeastSide = 240, kLeastCoarseSide = 200;
  constexpr std::array kMostRise{1.3, 2.0, 2.0};  // from ring 3 to ring 2, where the picture leaks in
  Planes3 planes = readPlanes(
      photo, boundsOf({frame.centre, std::max(frame.side, kLeastSide)}, {photo.width, photo.height}));
  for (int scale = 1;; scale *= 2) {
    const bool last =
        frame.side < 2 * scale * kLeastCoarseSide || std::min(planes[0].rows, planes[0].cols) < 32;
    const std::vector<RingPowers> patches = patchPowers(planes);
    for (int ring = scale == 1 ? kRings - 1 : 5; ring >= (last ? 2 : 3); --ring) {
      const auto powers = flattestPower(patches, ring);
      frequencies_.push_back(ring / 16.0 / scale);
      for (int c = 0; c < 3; ++c) {
        const double density = powers[c] * scale * scale;
        densities_[c].push_back(ring == 2 ? std::min(density, kMostRise[c] * densities_[c].back()) : density);
      }
    }
    if (last) break;
    for (Plane& plane : planes)
      cv::resize(plane(cv::Rect(0, 0, plane.cols & ~1, plane.rows & ~1)), plane, {}, 0.5, 0.5,
                 cv::INTER_AREA);
  }
  std::ranges::reverse(frequencies_);
  for (auto& densities : densities_) std::ranges::reverse(densities);
}

double Grain::density(int channel, double frequency) const {
  return interpolated(frequencies_, densities_[channel], frequency);
}

double Grain::levels() const {
  constexpr int kParts = 400;  // rings of equal area, which together equal the square of all frequencies
  double sum = 0;
  for (int part = 0; part < kParts; ++part)
    for (int c = 0; c < 3; ++c) sum += density(c, std::sqrt((part + 0.5) / kParts / std::numbers::pi));
  return std::sqrt(sum / (3 * kParts));
}

void Grain::setLevels(double wanted) {
  const double measured = std::pow(levels(), 2), variance = wanted * wanted;
  for (auto& densities : densities_)
    for (double& density : densities)
      density = variance < measured ? density * variance / measured : density + variance - measured;
}

}  // namespace dcts
