#include "jobs/pixel_maps.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/metrics.h"

namespace dcts {
namespace {

/// The root of the squared deviations of `images` from `centre`, summed, per channel and `count`.
PixelMap deviationFrom(const Image& centre, std::span<const Image* const> images, size_t count) {
  Image levels(1, centre.height, centre.width);
  const size_t pixels = levels.values.size();
  for (const Image* image : images) {
    requireSameShape(*image, centre);
    for (size_t start = 0; start < centre.values.size(); start += pixels)
      for (size_t i = 0; i < pixels; ++i) {
        const float deviation = toUnit(image->values[start + i]) - toUnit(centre.values[start + i]);
        levels.values[i] += deviation * deviation;
      }
  }
  for (float& value : levels.values) value = 255 * std::sqrt(value / float(centre.channels * count));
  return {levels};
}

}  // namespace

QColor heatColor(double share) {
  constexpr std::array<QRgb, 5> kStops{0x06080f, 0x1c3070, 0x3d6fdc, 0x93c3ff, 0xf6fbff};
  const double place = std::clamp(share, 0.0, 1.0) * (kStops.size() - 1);
  const size_t below = std::min(size_t(place), kStops.size() - 2);
  const auto mix = [&](int (*channel)(QRgb)) {
    return int(
        std::lround(std::lerp(channel(kStops.at(below)), channel(kStops.at(below + 1)), place - below)));
  };
  return {mix(qRed), mix(qGreen), mix(qBlue)};
}

double PixelMap::rms() const {
  const std::vector<float>& values = levels.values;
  return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) /
                   double(values.size()));
}

double PixelMap::white() const {
  std::vector<float> values = levels.values;
  const auto high = values.begin() + ptrdiff_t(values.size() * 995 / 1000);
  std::nth_element(values.begin(), high, values.end());
  for (const double round : {1, 2, 3, 5, 10, 15, 20, 30, 50, 100, 150})
    if (*high <= round) return round;
  return 255;
}

QImage PixelMap::picture() const {
  std::array<QRgb, 256> colors{};
  for (size_t i = 0; i < colors.size(); ++i) colors[i] = heatColor(double(i) / 255).rgb();
  const double gain = 255 / white();
  QImage image(levels.width, levels.height, QImage::Format_RGB32);
  for (int y = 0; y < levels.height; ++y)
    for (int x = 0; x < levels.width; ++x)
      image.setPixel(x, y, colors.at(size_t(std::min(gain * levels.at(0, y, x), 255.0))));
  return image;
}

PixelMap differenceOf(const Image& a, const Image& b) {
  return deviationFrom(a, std::array{&b}, 1);
}

MeanAndSpread meanAndSpread(std::span<const Image* const> samples) {
  Image mean(samples[0]->channels, samples[0]->height, samples[0]->width);
  for (const Image* sample : samples) {
    requireSameShape(*sample, mean);
    for (size_t i = 0; i < mean.values.size(); ++i)
      mean.values[i] += std::clamp(sample->values[i], -1.0F, 1.0F) / float(samples.size());
  }
  return {mean, deviationFrom(mean, samples, samples.size() - 1)};
}

}  // namespace dcts
