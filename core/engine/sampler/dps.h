#pragma once

#include "engine/sampler/stepper.h"

namespace dcts {

/// Diffusion Posterior Sampling (Chung et al., arXiv 2209.14687): ancestral DDPM steps, each followed by a
/// step down |y - A(estimate)|, whose gradient goes through the network.
class Dps : public Stepper {
 public:
  /// (x, σ) → D(x, σ), in ops that carry gradients.
  using Denoise = std::function<Tensor(const Tensor&, const Tensor&)>;
  /// z → the gradient of |y - A(z)|, sample by sample.
  using Slope = std::function<Tensor(const Tensor&)>;

  /// ζ is `publishedStep` times the settings' step size.
  Dps(const Backend& backend, at::IntArrayRef shape, Denoise denoise, Slope slope, double publishedStep)
      : Stepper(backend, shape),
        denoise_(std::move(denoise)),
        slope_(std::move(slope)),
        publishedStep_(publishedStep) {}

 private:
  void advance() override;
  /// Sets the estimate, and returns the gradient with respect to x.
  Tensor gradientAt(const Tensor& sigma);

  Denoise denoise_;
  Slope slope_;
  double publishedStep_;
};

}  // namespace dcts
