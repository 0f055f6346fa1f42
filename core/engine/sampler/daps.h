#pragma once

#include "engine/sampler/stepper.h"

namespace dcts {

/// Decoupled Annealing Posterior Sampling (Zhang et al., arXiv 2407.01521). At each level, M Euler steps of
/// the probability flow give a clean picture, Langevin steps fit that to the measurement, and noise is added.
class Daps : public Stepper {
 public:
  /// (x, σ) → D(x, σ).
  using Denoise = std::function<Tensor(const Tensor&, const Tensor&)>;
  /// z → Jᵀ·(A(z) - y).
  using Misfit = std::function<Tensor(const Tensor&)>;

  /// The first level's Langevin step is `publishedStep` times the settings' step size.
  Daps(const Backend& backend, at::IntArrayRef shape, Denoise denoise, Misfit misfit, double publishedStep)
      : Stepper(backend, shape),
        denoise_(std::move(denoise)),
        misfit_(std::move(misfit)),
        publishedStep_(publishedStep) {}

 private:
  void advance() override;
  Tensor langevin(const Tensor& anchor);

  Denoise denoise_;
  Misfit misfit_;
  double publishedStep_;
};

}  // namespace dcts
