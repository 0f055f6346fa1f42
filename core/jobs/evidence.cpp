#include "jobs/evidence.h"

#include <QString>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/quantile.h"

namespace dcts {
namespace {

/// The mean over the channels.
double magnitudeAt(const Image& magnitudes, int y, int x) {
  double sum = 0;
  for (int c = 0; c < magnitudes.channels; ++c) sum += magnitudes.at(c, y, x);
  return sum / magnitudes.channels;
}

double centreMagnitude(const Image& magnitudes) {
  return magnitudeAt(magnitudes, magnitudes.height / 2, magnitudes.width / 2);
}

}  // namespace

std::optional<Range> certainRange(const Image& values) {
  // Noise carries a picture past its range on both sides. One that never gets darker than mid-gray may be
  // bright and in [-1, 1], or in [0, 1].
  std::vector<float> order = values.values;
  const float low = quantile(order, 0.005), high = quantile(order, 0.995);
  if (low < -0.15 && high < 1 + 3 * kMaxNoise && high + low < 2 && low > -1 - 3 * kMaxNoise)
    return Range::Signed;
  if (high > 16 && high < 400 && low > -high / 2) return Range::Byte;
  return {};
}

bool hasZeroFrequencyPeak(const Image& values) {
  // A padded face's peak is hundreds of times the RMS. An image's pixel is at most a few times it.
  constexpr double kMinPeakOverRms = 10;
  const double energy =
      std::inner_product(values.values.begin(), values.values.end(), values.values.begin(), 0.0);
  return std::max(centreMagnitude(values), magnitudeAt(values, 0, 0)) >
         kMinPeakOverRms * std::sqrt(energy / double(values.values.size()));
}

std::optional<Centring> certainCentring(const Image& magnitudes) {
  // A picture is nowhere negative, so its zero frequency is the strongest.
  const double centre = centreMagnitude(magnitudes);
  const double corner = magnitudeAt(magnitudes, 0, 0);
  if (centre > 2 * std::abs(corner)) return Centring::Centre;
  if (corner > 2 * std::abs(centre)) return Centring::Corner;
  return {};
}

void settleMagnitudeUnits(const Image& magnitudes, ImportChoices& choices) {
  std::vector<std::pair<Range, FftScale>> fitting;
  for (const Range range :
       choices.range ? std::vector{*choices.range} : std::vector{Range::Unit, Range::Byte})
    for (const FftScale scale : {FftScale::Orthonormal, FftScale::Unscaled}) {
      const double brightness =
          brightnessOfMagnitudes(magnitudes) * magnitudeGain(range, scale, magnitudes.width);
      if (choices.fftScale.value_or(scale) == scale && brightness > 0.01 && brightness < 1.05)
        fitting.emplace_back(range, scale);
    }
  if (fitting.size() == 1) std::tie(choices.range, choices.fftScale) = fitting.front();
}

double magnitudeGain(Range range, FftScale scale, int side) {
  return 1.0 / (range == Range::Byte ? 255 : 1) / (scale == FftScale::Unscaled ? side : 1);
}

double brightnessOfMagnitudes(const Image& magnitudes) {
  const double zeroFrequency = std::max(centreMagnitude(magnitudes), magnitudeAt(magnitudes, 0, 0));
  return zeroFrequency * magnitudes.width / (kFaceSide * kFaceSide);
}

double estimateNoise(const Image& picture) {
  // The median response to a filter of unit norm that ignores smooth shading and straight edges (Immerkær
  // 1996).
  constexpr double kLeastNoise = 0.01;
  constexpr double kMedianOfNormal = 0.6745;
  constexpr std::array<float, 3> kTaps{1, -2, 1};
  std::vector<float> responses;
  for (int c = 0; c < picture.channels; ++c)
    for (int y = 0; y + 2 < picture.height; ++y)
      for (int x = 0; x + 2 < picture.width; ++x) {
        float response = 0;
        bool clipped = false;
        for (int i = 0; i < 9; ++i) {
          const float value = picture.at(c, y + i / 3, x + i % 3);
          response += kTaps[i / 3] * kTaps[i % 3] * value / 6;
          clipped |= std::abs(value) >= 1;
        }
        if (!clipped) responses.push_back(std::abs(response));
      }
  const double noise = quantile(responses, 0.5) / kMedianOfNormal;
  return QString::number(std::clamp(noise, kLeastNoise, kMaxNoise), 'g', 2).toDouble();
}

}  // namespace dcts
