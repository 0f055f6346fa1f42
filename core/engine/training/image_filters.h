#pragma once

// Deterministic filters on square float32 CPU images, [C, S, S], with values in [0, 255].

#include "engine/tensor.h"

namespace dcts {

/// Only Area, which is for downsampling, is antialiased.
enum class Interpolation { Area, Linear, Cubic, Lanczos };

Tensor resizeImage(const Tensor& image, int64_t size, Interpolation interpolation);
Tensor applyGaussianBlur(const Tensor& image, double sigma);
/// Convolves with `kernel`, [K, K] with K odd, divided by its sum. The border is reflected.
Tensor convolveImage(const Tensor& image, const Tensor& kernel);
/// A bilateral filter with a radius and a spatial standard deviation of 2 pixels.
Tensor applyBilateralFilter(const Tensor& image, double rangeSigma);
/// Scales and then rotates about the center, onto a canvas of `size` pixels. The border is reflected.
Tensor warpImage(const Tensor& image, int64_t size, double degrees, double scaleX = 1, double scaleY = 1);
/// Returns the luma of an RGB image, [1, S, S].
Tensor computeLuma(const Tensor& image);
/// Returns an RGB image as a baseline JPEG codec would decode it. `quality`, in [1, 100], is libjpeg's.
Tensor simulateJpeg(const Tensor& image, int quality, bool subsampleChroma);

}  // namespace dcts
