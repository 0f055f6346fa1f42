#include "engine/priors/gaussian_faces.h"

#include "engine/priors/colour_basis.h"

namespace dcts {
namespace {

constexpr const char* kMeanName = "gaussian.mean";
constexpr const char* kLogPowerName = "gaussian.log_power";  // the power itself spans more than float16 does

}  // namespace

void GaussianFaces::fit(const Tensor& faces, Weights& weights) {
  const Tensor basis = colourBasis(faces.device());
  const auto average = [&](const auto& statistic) {
    Tensor sum = at::zeros({}, basis.options());
    for (const Tensor& part : faces.split(32)) {
      const Tensor z = mixChannels(basis, part / 127.5 - 1);
      sum = sum + statistic(z).sum(0) + statistic(z.flip(3)).sum(0);
    }
    return sum / (2 * faces.size(0));
  };
  const Tensor mean = average([](const Tensor& z) { return z; });
  const Tensor power =
      average([&](const Tensor& z) { return at::fft_rfft2(z - mean, {}, {-2, -1}, "ortho").abs().square(); });
  weights.tensors[kMeanName] = mean.to(at::kHalf);
  weights.tensors[kLogPowerName] = power.clamp_min(1e-6).log().to(at::kHalf);
}

GaussianFaces::GaussianFaces(Layers& layers, SignalOps& ops)
    : ops_(ops),
      basis_(colourBasis(ops.device())),
      mean_(layers.tensor(kMeanName, {3, kFaceSide, kFaceSide}, 0, 0.1)),
      power_(layers.tensor(kLogPowerName, {3, kFaceSide, kFaceSide / 2 + 1}, -3, 1).exp()) {}

GaussianFaces::Estimate GaussianFaces::operator()(const Tensor& x, const Tensor& variance) const {
  constexpr double kRoundTrip = 1.0 / (kFaceSide * kFaceSide);
  const Tensor precision = (power_ + variance).reciprocal_(), gain = power_ * precision;
  // g for W, and 2·g^¼/√(P + σ²) for the whitened view, which plays down what is nearly all noise.
  const Tensor filters =
      at::stack({gain * kRoundTrip, gain.sqrt().mul_(precision).sqrt_().mul_(2 * kRoundTrip)}, 1);
  const Tensor spectrum = ops_.rfft(mixChannels(basis_, x).sub_(mean_));
  Tensor views = ops_.irfft((spectrum.unsqueeze(1) * filters).flatten(1, 2), kFaceSide);
  views.narrow(1, 0, 3) += mean_;
  return {views, (gain * variance).mean({2, 3}, true).sqrt()};
}

Tensor GaussianFaces::toRgb(const Tensor& image) const {
  return mixChannels(basis_.t(), image);
}

}  // namespace dcts
