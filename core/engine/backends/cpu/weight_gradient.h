#pragma once

#include "engine/tensor.h"

namespace dcts::cpu {

/// Channel counts must be multiples of this.
inline constexpr int kGradientLanes = 8;

/// The gradient [out, in, 3, 3] of a padded 3×3 convolution's weight, from its float32 input [B, in, H, W]
/// and its output's gradient [B, out, H, W]. Winograd's F(4×4, 3×3) takes a quarter of the direct sum's
/// products.
Tensor computeWeightGradient(const Tensor& input, const Tensor& outputGradient);

}  // namespace dcts::cpu
