#include "base/image.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/metrics.h"

namespace dcts {

bool Image::finite() const {
  return std::all_of(values.begin(), values.end(), [](float value) { return std::isfinite(value); });
}

std::string Image::shape() const {
  return text(channels, "×", height, "×", width);
}

Picture toPicture(const Image& image) {
  Picture picture{image.height, image.width, std::vector<uint8_t>(size_t(3) * image.height * image.width)};
  auto out = picture.rgb.begin();
  for (int y = 0; y < image.height; ++y)
    for (int x = 0; x < image.width; ++x)
      for (int c = 0; c < 3; ++c)
        *out++ = uint8_t(std::lrint(255 * toUnit(image.at(c % image.channels, y, x))));
  return picture;
}

Image toImage(const Picture& picture) {
  Image image(3, picture.height, picture.width);
  auto in = picture.rgb.begin();
  for (int y = 0; y < image.height; ++y)
    for (int x = 0; x < image.width; ++x)
      for (int c = 0; c < 3; ++c) image.at(c, y, x) = float(*in++) / 127.5F - 1;
  return image;
}

double psnrOfError(double meanSquaredError) {
  return -10 * std::log10(meanSquaredError + 1e-8);
}

double psnr(const Image& image, const Image& truth) {
  requireSameShape(image, truth);
  double sum = 0;
  for (size_t i = 0; i < image.values.size(); ++i) {
    const double difference = toUnit(image.values[i]) - toUnit(truth.values[i]);
    sum += difference * difference;
  }
  return psnrOfError(sum / double(image.values.size()));
}

}  // namespace dcts
