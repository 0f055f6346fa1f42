// The rivals on the prior N(0, 0.25), where their results have closed forms.

#include "engine/sampler/daps.h"
#include "engine/sampler/ddim.h"
#include "engine/sampler/dps.h"
#include "engine/sampler/schedule.h"
#include "support.h"

namespace dcts {
namespace {

constexpr int kManyParticles = 50'000;

Tensor unconditioned(const Tensor& x, const Tensor& sigma, const Tensor& /*c*/) {
  return gaussianDenoiser(x, sigma);
}

TEST(Ddim, WithoutFreshNoiseFollowsTheProbabilityFlow) {
  const Backend backend = plainBackend(at::kCPU);
  Ddim sampler(backend, {1, 100}, unconditioned);
  sampler.start(
      {{.outerSteps = 100, .innerSteps = 8, .sigmaMax = 5, .sigmaMin = 0.01, .sampler = Sampler::Ddim}});
  const Tensor expected = sampler.x() * 0.5 / std::hypot(0.5, 5);
  EXPECT_LT(relativeError(runToEnd(sampler), expected), 0.005);
}

TEST(Ddim, WithFreshNoiseSamplesThePriorAndForgetsItsStart) {
  const Backend backend = tunedBackend(at::kCPU, Precision::Auto);
  Ddim sampler(backend, {1, kManyParticles}, unconditioned);
  sampler.start({{.innerSteps = 8, .sigmaMax = 20, .sigmaMin = 0.01, .sampler = Sampler::Ddim, .eta = 1}});
  const Tensor start = sampler.x() / 20, end = runToEnd(sampler);
  EXPECT_NEAR(end.var().item<double>(), 0.25, 0.008);
  EXPECT_NEAR((start * end).mean().item<double>(), 0.25 / 20, 0.008);
}

TEST(Daps, LangevinStepsReachTheirStationaryLaw) {
  // With A = I and y = 0.3, the target is N(y, τ²/2) times N(x̂, σ²), and x̂ = 0 for this denoiser.
  constexpr double kSigma = 0.01, kStep = 5e-6, kPrecision = 2 / 1e-4 + 1 / (kSigma * kSigma);
  const Backend backend = tunedBackend(at::kCPU, Precision::Auto);
  Daps sampler(
      backend, {1, kManyParticles}, [](const Tensor& x, const Tensor&) { return at::zeros_like(x); },
      [](const Tensor& z) { return z - 0.3; }, kStep / 2);
  sampler.start({{.outerSteps = 1,
                  .innerSteps = 5,
                  .sigmaMax = kSigma,
                  .sigmaMin = kSigma,
                  .sampler = Sampler::Daps,
                  .stepSize = 2}});
  const Tensor z = runToEnd(sampler);
  EXPECT_NEAR(z.mean().item<double>(), 0.2, 2e-4);
  EXPECT_NEAR(z.var().item<double>() * kPrecision, 1 / (1 - kStep * kPrecision / 2), 0.02);
}

TEST(Daps, ItsFlowEndsWhereTheProbabilityFlowDoes) {
  const Backend backend = plainBackend(at::kCPU);
  Daps sampler(backend, {1, 100}, gaussianDenoiser, [](const Tensor& z) { return z; }, 0);
  sampler.start({{.outerSteps = 1, .innerSteps = 400, .sigmaMax = 2, .sampler = Sampler::Daps}});
  const Tensor expected = sampler.x() * 0.5 / std::hypot(0.5, 2);
  EXPECT_LT(relativeError(runToEnd(sampler), expected), 0.01);
}

TEST(Dps, AStepIsTheAncestralOneLessTheGradient) {
  // In DDPM's own terms (Ho et al., 2020, equation 7), from step 1000 to step 999.
  constexpr double kZeta = 0.3, kBeta = 0.02, kAlphaBar = 4.0358e-5,
                   kAlphaBarBefore = kAlphaBar / (1 - kBeta);
  const Backend backend = plainBackend(at::kCPU);
  const Tensor draws = SeededInputs(at::kCPU)({2, 1, 50}), slope = at::linspace(-900, 900, 50).unsqueeze(0);
  Dps sampler(backend, {1, 50}, gaussianDenoiser, [&](const Tensor&) { return slope.clone(); }, kZeta);
  sampler.start({{.outerSteps = 1000, .sampler = Sampler::Dps}},
                [&](int, int draw, const Tensor& field) { field.copy_(draws[draw][0]); });
  sampler.step();

  const double gain = 0.25 * std::sqrt(kAlphaBar) / (0.25 * kAlphaBar + 1 - kAlphaBar);
  const Tensor x = std::sqrt(1 - kAlphaBar) * draws[0];
  const Tensor mean =
      (std::sqrt(kAlphaBarBefore) * kBeta * gain + std::sqrt(1 - kBeta) * (1 - kAlphaBarBefore)) /
      (1 - kAlphaBar) * x;
  const Tensor expected =
      mean + std::sqrt(kBeta * (1 - kAlphaBarBefore) / (1 - kAlphaBar)) * draws[1] - kZeta * gain * slope;
  EXPECT_LT(relativeError(sampler.x() * std::sqrt(kAlphaBarBefore), expected), 1e-3);
}

TEST(Rivals, EachRunsOnFacesAndTakesTheCallsThatItStates) {
  Engine engine({Device::Cpu});
  engine.loadPrior(kBundledPrior);
  std::vector<Job> jobs;
  for (const SamplerInfo& info : kSamplers) {
    Job& job = jobs.emplace_back(exampleJob(Task::SuperResolution, 3, 1));
    job.settings.sampler = info.sampler;
  }
  int calls = 0;
  const auto results = engine.restore(jobs, {.progress = [&](int done, int) { calls = done; }});
  EXPECT_EQ(calls, 6 + 3 + 6 + 6 + 3);
  for (size_t i = 0; i < jobs.size(); ++i) {
    EXPECT_TRUE(results[i].image.finite());
    if (jobs[i].settings.sampler != Sampler::Dps) {  // three of its steps are far too few
      EXPECT_LT(results[i].residual, 0.08) << kSamplers.at(i).key;
    }
  }
}

}  // namespace
}  // namespace dcts
