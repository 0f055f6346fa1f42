#include "jobs/kernel.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/measurement.h"
#include "io/array_image.h"
#include "io/file.h"
#include "io/image_file.h"
#include "io/qt_types.h"
#include "io/text_table.h"
#include "jobs/arrays.h"
#include "jobs/channels.h"

namespace dcts {
namespace {

constexpr int kMaxKernelPictureSide = 4096;

/// From 0 at the background, which is black, or white where the path was drawn in ink.
Image kernelInPicture(const std::filesystem::path& file) {
  if (const QSize size = imageSize(file); std::max(size.width(), size.height()) > kMaxKernelPictureSide)
    throw Error(text("The picture is ", size.width(), "×", size.height(), ", which is no blur kernel."));
  if (auto floats = readFloatTiff(file)) return std::move(*floats);
  Image kernel = toImage(readImage(file, Qt::black));
  const auto white = std::ranges::count(kernel.values, 1.0F);
  const bool inked = kernel.values.front() == 1 && 2 * white > std::ssize(kernel.values) &&
                     white < std::ssize(kernel.values);
  for (float& value : kernel.values) value = inked ? 1 - value : 1 + value;
  return kernel;
}

Image storedKernel(const std::filesystem::path& file) {
  if (isImageFile(file)) return kernelInPicture(file);
  if (const auto arrays = readArrays(file)) return toImage(pickArray(*arrays, {"kernel", "psf"}));
  return toImage(decodeTable(readFile(file)));
}

/// Whether the kernel wraps around index (0, 0), as after ifftshift: its outer rows and columns then have far
/// more weight than the central ones, which every centered kernel crosses.
bool hasCornerOrigin(const Image& kernel) {
  constexpr int kMinSize = 4;
  constexpr double kMaxCentralRatio = 0.1;
  double outerWeight = 0, centralWeight = 0;
  for (int y = 0; y < kernel.height; ++y)
    for (int x = 0; x < kernel.width; ++x)
      for (const auto& [index, size] : {std::pair{y, kernel.height}, std::pair{x, kernel.width}}) {
        if (size < kMinSize) continue;
        if (index == 0 || index == size - 1) outerWeight += std::abs(kernel.at(0, y, x));
        if (index == (size - 1) / 2 || index == (size + 1) / 2) centralWeight += std::abs(kernel.at(0, y, x));
      }
  const bool doubleImage = std::ranges::count(kernel.values, 0.F) + 2 == std::ssize(kernel.values);
  return centralWeight < kMaxCentralRatio * outerWeight && !doubleImage;
}

/// NumPy's fftshift.
Image shiftOriginToCenter(const Image& kernel) {
  Image shifted(1, kernel.height, kernel.width);
  for (int y = 0; y < kernel.height; ++y)
    for (int x = 0; x < kernel.width; ++x)
      shifted.at(0, (y + kernel.height / 2) % kernel.height, (x + kernel.width / 2) % kernel.width) =
          kernel.at(0, y, x);
  return shifted;
}

}  // namespace

Image centredKernel(const Image& kernel) {
  const int middleY = kernel.height / 2;
  const int middleX = kernel.width / 2;
  int reachY = 0;
  int reachX = 0;
  for (int y = 0; y < kernel.height; ++y)
    for (int x = 0; x < kernel.width; ++x)
      if (kernel.at(0, y, x) != 0) {
        reachY = std::max(reachY, std::abs(y - middleY));
        reachX = std::max(reachX, std::abs(x - middleX));
      }
  Image centred(1, 2 * reachY + 1, 2 * reachX + 1);
  for (int y = middleY - reachY; y <= std::min(middleY + reachY, kernel.height - 1); ++y)
    for (int x = middleX - reachX; x <= std::min(middleX + reachX, kernel.width - 1); ++x)
      centred.at(0, y - middleY + reachY, x - middleX + reachX) = kernel.at(0, y, x);
  return centred;
}

Image loadKernel(const std::filesystem::path& file, KernelUse use) {
  return namingFile(file, [&] {
    const Image stored = toGray(storedKernel(file), kEvenWeights);
    Image kernel = centredKernel(hasCornerOrigin(stored) ? shiftOriginToCenter(stored) : stored);
    // Centring makes an even side odd, which is no size that the person knows.
    if (std::max(kernel.height, kernel.width) > kMaxKernelSide)
      throw Error(text("The blur kernel is ", std::min(kernel.width, stored.width), "×",
                       std::min(kernel.height, stored.height), "; the limit is ", kMaxKernelSide,
                       " pixels a side."));
    const double sum = std::accumulate(kernel.values.begin(), kernel.values.end(), 0.0);
    if (!(sum > 0)) throw Error(text("A blur kernel has a positive sum, but this one sums to ", sum, "."));
    for (float& value : kernel.values) value = float(value / sum);
    if (use == KernelUse::Convolve) std::ranges::reverse(kernel.values);
    validateKernel(kernel);
    return kernel;
  });
}

}  // namespace dcts
