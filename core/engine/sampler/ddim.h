#pragma once

#include "engine/sampler/stepper.h"

namespace dcts {

/// The paper's ablation: each transition is M DDIM steps (Song et al., 2021), evenly spaced in σ, with the
/// same m_y as DCTS.
class Ddim : public Stepper {
 public:
  Ddim(const Backend& backend, at::IntArrayRef shape, Moment moment)
      : Stepper(backend, shape), moment_(std::move(moment)) {}

 private:
  void advance() override;

  Moment moment_;
};

/// A DDIM step from σ to σ' is x' = m + kept·(x - m) + fresh·ε. With η = 1 it is DDPM's ancestral step.
struct DdimStep {
  double fresh;
  double kept;

  DdimStep(double sigma, double next, double eta)
      : fresh(eta * next * std::sqrt(std::max(0.0, 1 - next * next / (sigma * sigma)))),
        kept(std::sqrt(std::max(0.0, next * next - fresh * fresh)) / sigma) {}
};

}  // namespace dcts
