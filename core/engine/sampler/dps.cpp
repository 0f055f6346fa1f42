#include "engine/sampler/dps.h"

#include <torch/csrc/autograd/autograd.h>

#include "engine/sampler/ddim.h"

namespace dcts {

Tensor Dps::gradientAt(const Tensor& sigma) {
  Tensor x, estimate;
  {
    const c10::InferenceMode withGradients(false);
    x = x_.clone().requires_grad_();
    estimate = denoise_(x, sigma.clone()).clamp(-1, 1);
    estimate_ = estimate.detach();
  }
  const Tensor slope = slope_(estimate_);
  const c10::InferenceMode withGradients(false);
  return torch::autograd::grad({estimate}, {x}, {slope.clone()})[0];
}

void Dps::advance() {
  const Tensor gradient = gradientAt(each([](const Place& at) { return at.sigmaT; }));
  const auto move = [](const Place& at) { return DdimStep(at.sigmaT, at.sigmaNext, 1); };
  // ζ is meant for the variance-preserving state x/√(1 + σ²), both in the gradient and in the step.
  const Tensor zeta = factor([&](const Place& at) {
    return publishedStep_ * at.settings.stepSize * std::hypot(1, at.sigmaT) * std::hypot(1, at.sigmaNext);
  });
  x_ = at::lerp(estimate_, x_, factor([&](const Place& at) { return move(at).kept; }))
           .addcmul_(freshNoise(), factor([&](const Place& at) { return move(at).fresh; }))
           .addcmul_(gradient, zeta, -1);
}

}  // namespace dcts
