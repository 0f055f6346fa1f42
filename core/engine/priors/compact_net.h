#pragma once

#include "engine/priors/denoiser.h"
#include "engine/priors/gaussian_faces.h"
#include "engine/priors/noise_summary.h"
#include "engine/priors/patch_unet.h"

namespace dcts {

struct CompactShape {
  UnetShape unet{{96, 128, 192, 256}, {1, 1, 2, 1}, {1, 2, 2, 1}};
  bool colouredNoise = false;  ///< whether it has learned noise that is not white

  bool operator==(const CompactShape&) const = default;

  /// Whether the weights say that they are a compact prior.
  static bool describes(const Weights& weights);
  /// Throws Error for a shape that is damaged, out of range, or from a later release.
  static CompactShape of(const Weights& weights);
  void writeTo(Weights& weights) const;
};

/// The bundled prior: D(x, σ) = W + e(σ)·net, where W is a Gaussian estimate and the net is a small U-Net
/// on patches.
class CompactNet : public Denoiser {
 public:
  /// Numbers that tell the net how a training face was augmented. Zeros mean a face as it was taken.
  static constexpr int kLabels = PatchUnet::kLabelCount;
  /// The range that it is trained on. The net is told no σ outside it; W and e(σ) carry the rest.
  static constexpr double kLeastSigma = 0.03, kMostSigma = 100;

  struct Output {
    Tensor denoised;
    Tensor gaussianError;  ///< e(σ), [B, 3, 1, 1]
  };

  CompactNet(Layers& layers, SignalOps& signal, const CompactShape& shape);

  /// `variance` is [B, 1, 1, 1] for white noise, or as for coloured(). `labels` is [B, kLabels]. Dropout acts
  /// below the first level.
  Output run(const Tensor& x, const Tensor& variance, const Tensor& labels, double dropout,
             const Tensor& guidance = {}) const;

  Tensor operator()(const Tensor& x, const Tensor& sigma) const override;
  bool takesColouredNoise() const override { return summary_.has_value(); }
  Tensor coloured(const Tensor& x, const Tensor& variance, const Tensor& guidance) const override;
  void checkSize(int height, int width) const override;
  int probeSide() const override { return kFaceSide; }
  int64_t bytesPerImage() const override { return 64 << 20; }

 private:
  SignalOps& signal_;
  GaussianFaces gaussian_;
  PatchUnet unet_;
  std::optional<NoiseSummary> summary_;
  Tensor embedTraits_;
};

}  // namespace dcts
