#pragma once

#include "engine/backends/backend.h"
#include "engine/priors/denoiser.h"

namespace dcts {

/// Phase magnitudes do not change when a colour channel turns by 180°, so eight pictures fit them alike.
/// Returns the one of `image`'s, [3, H, W], that the prior denoises best. It takes eight denoiser calls.
Tensor settleTurn(const Tensor& image, const Denoiser& denoiser, const Backend& backend, int seed);

/// How badly a picture misses the lowest frequencies of its magnitudes: above 1, it is likely a wrong one.
/// There the magnitudes dwarf the noise, so a misfit shows that the residual as a whole hides.
/// `residual` is y - A(picture), [3, H, W], and `solver` is the one that made the picture.
double phaseDoubt(const Tensor& residual, double noise, Solver solver);

}  // namespace dcts
