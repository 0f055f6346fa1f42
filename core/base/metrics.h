#pragma once

// Scores that need no weights. Like psnr(), they map both images to [0, 1] and clip them, without rounding.
// They throw Error where the shapes differ.

#include <algorithm>

#include "base/image.h"

namespace dcts {

/// From [-1, 1] to [0, 1], clipped.
inline float toUnit(float value) {
  return std::clamp(value * 0.5F + 0.5F, 0.0F, 1.0F);
}

/// Throws Error unless `image` can be scored against `truth`.
void requireSameShape(const Image& image, const Image& truth);

/// Structural similarity as the paper's harness has it: an 11×11 Gaussian window without padding.
double ssim(const Image& image, const Image& truth);

/// The RMS of the image less its 3×3 mean, over the same of the truth: 1 is as much texture as the
/// original has, and blur lowers it. It is 0 where the original is flat.
double fineDetail(const Image& image, const Image& truth);

}  // namespace dcts
