#include "base/measurement.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.h"

namespace dcts {

void validateKernel(const Image& kernel) {
  if (kernel.channels != 1 || kernel.height % 2 == 0 || kernel.width % 2 == 0)
    throw Error(text("A blur kernel has one channel and odd sides, but this one is ", kernel.shape(), "."));
  if (std::max(kernel.height, kernel.width) > kMaxKernelSide)
    throw Error(text("The blur kernel is ", kernel.width, "×", kernel.height, "; the limit is ",
                     kMaxKernelSide, " pixels a side."));
  const double sum = std::accumulate(kernel.values.begin(), kernel.values.end(), 0.0);
  if (!(std::abs(sum - 1) < 1e-3))
    throw Error(text("A blur kernel sums to 1, but this one sums to ", sum, "."));
}

void validateMask(const Image& mask) {
  if (mask.channels != 1 || mask.height != kFaceSide || mask.width != kFaceSide)
    throw Error(
        text("A face's mask is 1×", kFaceSide, "×", kFaceSide, ", but this one is ", mask.shape(), "."));
  if (std::ranges::any_of(mask.values, [](float value) { return value != 0 && value != 1; }))
    throw Error("A mask holds only 0 and 1.");
}

void validate(const ComposedSpec& spec) {
  const auto shaped = [](const Image& image, int channels, int width) {
    return image.channels == channels && image.height == kFaceSide && image.width == width && image.finite();
  };
  constexpr int kHalf = kFaceSide / 2 + 1;
  if (!shaped(spec.transfer, 2, kHalf) || !shaped(spec.noise, 3, kHalf) ||
      !(spec.hints.empty() || shaped(spec.hints, 1, kFaceSide)) || std::ranges::min(spec.noise.values) <= 0)
    throw Error("The composed operator needs finite spectra of a face's size, and positive noise.");
  if (!spec.mask.empty()) validateMask(spec.mask);
}

}  // namespace dcts
