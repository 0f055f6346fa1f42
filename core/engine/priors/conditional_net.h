#pragma once

#include "engine/priors/denoiser.h"
#include "engine/priors/patch_unet.h"

namespace dcts {

struct ConditionalShape {
  UnetShape unet{{96, 128, 192, 256}, {1, 1, 2, 1}, {2, 2, 2, 1}};

  bool operator==(const ConditionalShape&) const = default;

  static bool isDescribedBy(const Weights& weights);
  /// Throws Error for metadata that is corrupt, out of range, or from a later release.
  static ConditionalShape readMetadata(const Weights& weights);
  void writeMetadata(Weights& weights) const;
};

/// D(x, σ | y) for a degraded image y: EDM preconditioning (Karras et al., 2022) centered on y.
class ConditionalNet : public Denoiser {
 public:
  /// The trained range. At kMaxSigma, x carries no information about z.
  static constexpr double kMinSigma = 0.06, kMaxSigma = 20;

  struct Estimates {
    Tensor mean;      ///< E[z | x, y], trained with a pixel loss
    Tensor detailed;  ///< trained with perceptual and adversarial losses; the noise in x seeds its texture
  };

  ConditionalNet(Layers& layers, const ConditionalShape& shape);

  /// `x` and `y` are RGB in [-1, 1], [B, 3, H, W], and `sigma` is [B].
  Estimates estimateImage(const Tensor& x, const Tensor& sigma, const Tensor& y) const;

  /// The detailed estimate with y = x clamped to [-1, 1]. It exercises every layer, for checks and timing.
  Tensor operator()(const Tensor& x, const Tensor& sigma) const override;
  void checkSize(int height, int width) const override;
  int probeSide() const override { return 128; }
  int64_t bytesPerImage() const override { return 128 << 20; }

 private:
  PatchUnet unet_;
};

}  // namespace dcts
