#include "engine/run/exact_moment.h"

#include "engine/sampler/schedule.h"

namespace dcts {
namespace {

float rationed(const Guidance& guidance, const Settings& settings) {
  double lowLevels = 0;
  for (const double sigma : noiseLevels(settings))
    if (sigma > 0) lowLevels += 1 / (1 + std::pow(sigma / guidance.lowLevel, 2));
  constexpr double kDamping = -0.04;  // the network's own overshoot at hard edges compounds too
  return float(std::lerp(kDamping, guidance.share, std::min(1.0, guidance.mostLowLevels / lowLevels)));
}

}  // namespace

void ExactMoment::begin(const Tensor& y, const Tensor& noise, std::span<const Settings> settings) {
  std::vector<float> shares;
  for (const Settings& own : settings) shares.push_back(rationed(stationary_.guidance, own));
  keep(guidance_, at::tensor(shares).to(y.device()).view({-1, 1, 1, 1}));
  keep(y_, y);
  keep(precision_, 1 / (neutralKappa_ * noise.clamp_min(kLeastNoise).square()));
  keep(latest_, stationary_.guess(y));
  views_.begin(latest_);
}

Tensor ExactMoment::operator()(const Tensor& xTilde, const Tensor& sigma, const Tensor& c) {
  // Taken about the last estimate, so that an inexact merge errs towards that and not towards noise.
  const Tensor weight = perSample(c * precision_, xTilde);
  const Tensor merged = latest_ + stationary_.merge(xTilde - latest_, y_ - op_.apply(latest_), weight);
  const Tensor variance = perSample(sigma.square(), xTilde) / (weight * stationary_.gain).add_(1);
  const Tensor spectrum = variance.expand({-1, 3, xTilde.size(2), xTilde.size(3) / 2 + 1});
  // A mean of pictures lies between black and white. Past those, ringing would feed on itself.
  return latest_.copy_(views_(merged, spectrum, guidance_)).clamp_(-1, 1);
}

}  // namespace dcts
