#include "engine/priors/noise_summary.h"

#include "engine/priors/spectra.h"

namespace dcts {

NoiseSummary::NoiseSummary(Tensor power) : power_(std::move(power)) {
  const Frequencies f(power_.device());
  const Tensor angle = 2 * at::atan2(f.down, f.across);
  // An octave each, the last at 0.4 cycles a pixel.
  const Tensor octave = (at::hypot(f.down, f.across) / 0.4).log2().clamp(1 - kRings, 0);
  const Tensor rings = (1 - (octave + at::arange(kRings, octave.options()).view({-1, 1, 1})).abs()).relu();
  const Tensor means = rings / rings.sum({1, 2}, true);
  rings_ = at::cat({means, means * angle.cos(), means * angle.sin()}).flatten(1).t().contiguous();
}

NoiseSummary::Summary NoiseSummary::operator()(const Tensor& variance) const {
  const Tensor doubt = variance / (power_ + variance), logVariance = variance.log();
  // The frequencies that are neither plain to see nor drowned are those where a network can help.
  const Tensor weight = (1 - doubt).mul_(doubt).add_(1e-12);
  const Tensor logWhite = (weight * logVariance).sum({2, 3}, true) / weight.sum({2, 3}, true);
  const Tensor logBrightness = logWhite.narrow(1, 0, 1);
  return {(logBrightness / 2).exp().flatten(),
          at::matmul((logVariance - logBrightness).flatten(2), rings_).flatten(1) / 4,
          (power_ * (-logWhite).exp()).add_(1).mul_(doubt).clamp_max_(1)};
}

}  // namespace dcts
