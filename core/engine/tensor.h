#pragma once

#include <ATen/ATen.h>

#include "base/image.h"

namespace dcts {

using at::Tensor;

/// A [1, C, H, W] copy on the CPU.
Tensor toTensor(const Image& image);
/// Takes a [C, H, W] tensor from any device.
Image toImage(const Tensor& tensor);

/// Shapes one value per sample, [B], so that it broadcasts over a batch like `like`.
Tensor perSample(const Tensor& values, const Tensor& like);
/// |value - reference| / |reference|, from any devices. Infinite if `value` is not finite.
double relativeError(const Tensor& value, const Tensor& reference);

/// One line of LibTorch's message: the compiler's diagnostic if a JIT compilation failed, else the first line
/// that is not blank.
std::string summarizeError(const c10::Error& error);

}  // namespace dcts
