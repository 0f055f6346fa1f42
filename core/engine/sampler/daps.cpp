#include "engine/sampler/daps.h"

#include "engine/sampler/schedule.h"

namespace dcts {

void Daps::advance() {
  constexpr double kLastFlowLevel = 0.01;
  const auto level = [&](const Place& at, int ahead = 0) {
    return polynomialLevels(at.sigmaT, std::min(kLastFlowLevel, at.sigmaT),
                            at.settings.innerSteps)[at.j + ahead];
  };
  const Tensor m = denoise_(x_, each(level));
  x_ = at::lerp(m, x_, factor([&](const Place& at) { return level(at, 1) / level(at); }));
  if (placeOf(0).j + 1 < settings_[0].innerSteps) return;
  estimate_ = langevin(x_);
  x_ = at::addcmul(estimate_, freshNoise(), factor([](const Place& at) { return at.sigmaNext; }));
}

Tensor Daps::langevin(const Tensor& anchor) {
  constexpr double kTau = 0.01, kLastShare = 0.01;
  const Tensor h = factor([&](const Place& at) {
    return publishedStep_ * at.settings.stepSize *
           std::lerp(1, kLastShare, double(at.k) / at.settings.outerSteps);
  });
  const Tensor toAnchor = h / factor([](const Place& at) { return at.sigmaT * at.sigmaT; });
  const Tensor toMeasurement = h * (-2 / (kTau * kTau)), spread = (2 * h).sqrt();
  Tensor z = anchor.clone();
  for (int i = 0; i < kLangevinSteps; ++i) {
    StopScope::throwIfStopped();
    const Tensor gradient = misfit_(z);
    z.lerp_(anchor, toAnchor).addcmul_(gradient, toMeasurement).addcmul_(freshNoise(), spread);
  }
  constexpr double kDiverged = 100;  // too large a step gives a useless picture, but a finite one
  return z.nan_to_num_().clamp_(-kDiverged, kDiverged);
}

}  // namespace dcts
