#include "engine/run/phase_checks.h"

namespace dcts {

Tensor settleTurn(const Tensor& image, const Denoiser& denoiser, const Backend& backend, int seed) {
  constexpr double kSigma = 2.5;  // where the layout counts, and not the texture that the prior itself added
  // Bit c of a candidate's number says that channel c is turned.
  const Tensor turned = (at::arange(kTurns).unsqueeze(1) & at::tensor({1, 2, 4}))
                            .ne(0)
                            .view({kTurns, 3, 1, 1})
                            .to(image.device());
  const auto allTurns = [&](const Tensor& field) { return at::where(turned, field.flip({1, 2}), field); };
  // The noise turns with the candidate, so that luck favours none.
  const Tensor noise = backend.signal->noise(image.sizes(), {Purpose::Scoring, uint32_t(seed)});
  const Tensor candidates = allTurns(image);
  std::vector<Tensor> denoised;
  for (const Tensor& part :
       allTurns(image + kSigma * noise).split(backend.runtime->batchLimit(denoiser.bytesPerImage())))
    denoised.push_back(denoiser(part, at::full({part.size(0)}, kSigma, image.options())));
  return candidates.index_select(0,
                                 (at::cat(denoised) - candidates).square().sum({1, 2, 3}).argmin(0, true))[0];
}

double phaseDoubt(const Tensor& residual, double noise, Solver solver) {
  constexpr double kHighestFrequency = 0.021;  // cycles a pixel
  const int64_t side = residual.size(2), reach = std::lround(kHighestFrequency * double(side));
  const Tensor low =
      residual.narrow(1, side / 2 - reach, 2 * reach + 1).narrow(2, side / 2 - reach, 2 * reach + 1);
  // Each magnitude is measured twice, at k and -k. Their mean has half the noise's variance.
  const auto misfit = ((low + low.flip({1, 2})) / 2).square().mean().item<double>();
  const double allowance = solver == Solver::Tuned ? 0.02 : 0.08;  // the paper's last steps fit loosely
  return std::sqrt(misfit / (noise * noise / 2 + allowance * allowance));
}

}  // namespace dcts
