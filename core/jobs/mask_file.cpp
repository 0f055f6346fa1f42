#include "jobs/mask_file.h"

#include <algorithm>
#include <format>

#include "io/array_image.h"
#include "io/file.h"
#include "io/photo_file.h"
#include "jobs/arrays.h"

namespace dcts {
namespace {

template <class Predicate>
double computeFraction(const std::vector<float>& values, const Predicate& predicate) {
  return double(std::ranges::count_if(values, predicate)) / double(values.size());
}

double computeMarkedFraction(const Image& mask) {
  return computeFraction(mask.values, [](float value) { return value != 0; });
}

void invertMask(Image& mask) {
  for (float& value : mask.values) value = 1 - value;
}

/// Marks the bright pixels. `brightness` is in [0, 1].
Image thresholdBrightness(Image brightness) {
  std::vector<float>& values = brightness.values;
  const float max = std::ranges::max(values);
  const bool bilevel = std::ranges::all_of(values, [&](float value) { return value == 0 || value == max; });
  if (!bilevel && computeFraction(values, [](float value) { return value > 0.25 && value < 0.75; }) > 0.25)
    throw Error(
        std::format("The {}×{} mask is ambiguous: it has continuous tones, as a photo does. Paint what is "
                    "missing white on "
                    "black, or erase it to transparency.",
                    brightness.width, brightness.height));
  for (float& value : values) value = value > (bilevel ? 0 : 0.5) ? 1 : 0;
  return brightness;
}

Image readImageMask(const std::filesystem::path& file) {
  const QImage pixels = readPhoto(file).pixels.convertToFormat(QImage::Format_RGBA64);
  Image brightness(1, pixels.height(), pixels.width()), opacity = brightness;
  std::vector<float> opaqueValues;
  for (int y = 0; y < pixels.height(); ++y)
    for (int x = 0; x < pixels.width(); ++x) {
      const QRgba64 pixel = reinterpret_cast<const QRgba64*>(pixels.constScanLine(y))[x];
      if (pixel.alpha8() < 128) continue;
      opacity.at(0, y, x) = 1;
      brightness.at(0, y, x) = float(std::max({pixel.red(), pixel.green(), pixel.blue()})) / 65535;
      opaqueValues.push_back(brightness.at(0, y, x));
    }
  if (opaqueValues.empty() || opaqueValues.size() == opacity.values.size())
    return thresholdBrightness(std::move(brightness));

  const auto [min, max] = std::ranges::minmax(opaqueValues);
  const bool uniform = max - min < 0.1;
  if (!uniform &&
      computeFraction(opaqueValues, [](float value) { return value < 0.02 || value > 0.98; }) > 0.9)
    return thresholdBrightness(std::move(brightness));  // black and white, with a transparent part
  // Strokes on a transparent layer, or else holes erased from a photo or from a dark layer.
  const bool strokes =
      uniform ? max > 0.5 || computeMarkedFraction(opacity) < 0.5 : computeMarkedFraction(opacity) < 0.05;
  if (!strokes) invertMask(opacity);
  return opacity;
}

Image readArrayMask(const std::filesystem::path& file) {
  const auto arrays = readArrays(file);
  if (!arrays) throw Error("This is not a picture, a NumPy array or a PyTorch tensor.");
  const Image stored = toImage(pickArray(*arrays, {"mask"}));
  Image mask(1, stored.height, stored.width);
  for (size_t i = 0; i < stored.values.size(); ++i)
    if (stored.values[i] > 0.5F) mask.values[i % mask.values.size()] = 1;
  return mask;
}

/// Whether most unmarked pixels have no unmarked neighbor to the right or below, as in random inpainting.
bool isScattered(const Image& mask) {
  int64_t balance = 0;
  for (int y = 0; y + 1 < mask.height; ++y)
    for (int x = 0; x + 1 < mask.width; ++x)
      if (mask.at(0, y, x) == 0) balance += mask.at(0, y, x + 1) * mask.at(0, y + 1, x) != 0 ? 1 : -1;
  return balance > 0;
}

}  // namespace

Image loadMask(const std::filesystem::path& file, MaskUse use) {
  return namingFile(file, [&] {
    Image mask = isImageFile(file) ? readImageMask(file) : readArrayMask(file);
    const double fraction = computeMarkedFraction(mask);
    if (fraction == 0) throw Error("The mask marks nothing. Make what is missing white.");
    if (fraction == 1) throw Error("The mask marks every pixel. Make only what is missing white.");
    if (use == MaskUse::Scratches && fraction >= 0.4 && fraction <= 0.7)
      throw Error(std::format(
          "The mask is ambiguous: it marks {:.0f}% of the pixels, so either part could be the scratches. "
          "Scratches must cover less than 30%.",
          100 * fraction));
    if (use == MaskUse::Scratches ? fraction > 0.7 : fraction > 0.9 && !isScattered(mask)) invertMask(mask);
    return mask;
  });
}

}  // namespace dcts
