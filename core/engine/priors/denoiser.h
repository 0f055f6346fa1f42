#pragma once

#include "engine/tensor.h"

namespace dcts {

/// D(x, σ) ≈ E[z | x] for x = z + σ·ε. It hides precision, layout and prediction type.
class Denoiser {
 public:
  virtual ~Denoiser() = default;

  /// `x` is float32 [B, 3, H, W] and `sigma` is [B]. The result is contiguous. It answers to StopScope.
  virtual Tensor operator()(const Tensor& x, const Tensor& sigma) const = 0;
  virtual bool takesColouredNoise() const { return false; }
  /// E[z | x] for a face whose noise has this variance in each channel of colourBasis() and at each
  /// frequency, [B, 3, H, W/2 + 1]. A `guidance` above 0 moves on from there, by that share of the way from
  /// the Gaussian estimate (autoguidance: Karras et al., 2024).
  virtual Tensor coloured(const Tensor& /*x*/, const Tensor& /*variance*/, const Tensor& /*guidance*/) const {
    TORCH_CHECK(false, "this prior takes white noise only");
  }
  /// Throws Error if the network cannot take this size.
  virtual void checkSize(int height, int width) const = 0;
  /// The smallest side that exercises the whole network well, for quick checks.
  virtual int probeSide() const = 0;
  /// A generous estimate of the working memory for one face.
  virtual int64_t bytesPerImage() const = 0;
};

}  // namespace dcts
