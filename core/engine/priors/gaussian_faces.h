#pragma once

#include "engine/backends/signal_ops.h"
#include "engine/priors/layers.h"

namespace dcts {

/// Faces as a stationary Gaussian field around the mean face, in an orthonormal colour basis.
/// Its exact denoiser does the bulk of the compact prior's work.
class GaussianFaces {
 public:
  /// All in the colour basis.
  struct Estimate {
    Tensor views;  ///< [B, 6, H, W]: the Wiener estimate W, then x whitened
    Tensor error;  ///< [B, 3, 1, 1]: W's RMS error e(σ)
  };

  /// Adds the mean and power spectrum of 8-bit faces [N, 3, H, W] to `weights`.
  static void fit(const Tensor& faces, Weights& weights);

  GaussianFaces(Layers& layers, SignalOps& ops);
  /// The noise's `variance` is [B, 1, 1, 1], or differs between channels and frequencies.
  Estimate operator()(const Tensor& x, const Tensor& variance) const;
  const Tensor& power() const { return power_; }
  /// From the colour basis back to RGB.
  Tensor toRgb(const Tensor& image) const;

 private:
  SignalOps& ops_;
  Tensor basis_;
  Tensor mean_;   ///< μ
  Tensor power_;  ///< P, over the half spectrum
};

}  // namespace dcts
