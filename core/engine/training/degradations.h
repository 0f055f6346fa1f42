#pragma once

#include "engine/training/random_source.h"

namespace dcts {

/// Returns a training pair, uint8 [2, 3, 256, 256]: an augmented copy of `face`, and that copy after a random
/// second-order degradation (Wang et al., 2021). The two have the same geometry and tone, and are equal with
/// probability `cleanFraction`. `face` is an aligned face on the CPU, uint8 [3, S, S], with S 256 or 512.
Tensor makeFacePair(const Tensor& face, double cleanFraction, RandomSource& random);

}  // namespace dcts
