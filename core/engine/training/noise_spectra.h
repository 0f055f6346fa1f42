#pragma once

#include "engine/tensor.h"

namespace dcts {

/// What a random measurement adds to the precision 1/σ² of a noisy face: |H|²/σ_y², for each frequency and
/// each channel of the colour basis, [B, 3, H, W/2 + 1]. H mixes reduction, shake, defocus and gray.
/// All randomness is drawn on the device.
Tensor randomPrecisions(int64_t batch, at::Device device);

}  // namespace dcts
