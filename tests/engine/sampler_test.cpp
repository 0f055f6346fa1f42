#include "engine/sampler/schedule.h"
#include "support.h"

namespace dcts {
namespace {

Tensor priorMoment(const Tensor& x, const Tensor& sigma, const Tensor& /*c*/) {
  return gaussianDenoiser(x, sigma);
}

TEST(Schedule, RunsFromSigmaMaxThroughSigmaMinToZero) {
  const auto levels = noiseLevels({.outerSteps = 3, .sigmaMax = 128, .sigmaMin = 1});
  ASSERT_EQ(levels.size(), 4U);
  EXPECT_NEAR(levels[0], 128, 1e-9);
  EXPECT_NEAR(levels[1], 17.0859375, 1e-9);  // 1.5^7
  EXPECT_NEAR(levels[2], 1, 1e-9);
  EXPECT_EQ(levels[3], 0);
  EXPECT_NEAR(noiseLevels({.outerSteps = 1, .sigmaMax = 5})[0], 5, 1e-9);
}

TEST(Sampler, OneInnerStepIsPointRefresh) {
  for (const Backend& backend : hostBackends()) {
    const Tensor draws = SeededInputs(at::kCPU)({3, 500});
    Dcts sampler(backend, {1, 500}, priorMoment);
    sampler.start({{.sigmaSrc = 3, .outerSteps = 2, .innerSteps = 1, .sigmaMax = 2, .sigmaMin = 0.6}},
                  [&](int, int draw, const Tensor& field) { field.copy_(draws[draw]); });
    sampler.step();
    EXPECT_LT(relativeError(sampler.x()[0], 2 * draws[0] * (0.25 / 4.25) + 0.6 * draws[1]), 1e-6);
  }
}

TEST(Sampler, EndpointTendsToTheRefreshKernel) {
  constexpr int kParticles = 200'000;
  const Backend backend = plainBackend(at::kCPU);
  Dcts sampler(backend, {1, kParticles}, priorMoment);
  // Law (4) has the mean 0.7·0.25/1.25 and the variance 0.25/1.25 + 0.8².
  for (const auto& [inner, variance] : {std::pair{1, 0.64}, {2, 0.73}, {8, 0.81}, {512, 0.84}}) {
    sampler.start({{.outerSteps = 2, .innerSteps = inner, .sigmaMax = 1, .sigmaMin = 0.8}},
                  [&](int, int draw, const Tensor& field) {
                    backend.signal->fillNoise(field, {Purpose::Sampler, 0, uint32_t(draw)});
                    if (draw == 0) field.fill_(0.7);
                  });
    for (int j = 0; j < inner; ++j) sampler.step();
    EXPECT_NEAR(sampler.x().mean().item<double>(), 0.14, 0.006) << "M = " << inner;
    EXPECT_NEAR(sampler.x().var().item<double>(), variance, 0.01) << "M = " << inner;
  }
}

TEST(Sampler, ABatchOfMixedSettingsEqualsSingleRuns) {
  const std::vector<Settings> settings{
      {0.5, 1, 6, 1, 9, 0.1, 1}, {2, 0.3, 3, 2, 4, 0.2, 2}, {1, 5, 1, 6, 1, 0.1, 1}};
  const auto moment = [](const Tensor& x, const Tensor& sigma, const Tensor& c) {
    return gaussianDenoiser(x, sigma) + perSample(c, x).tanh();
  };
  for (const Backend& backend : hostBackends()) {
    Dcts batch(backend, {3, 3, 5, 7}, moment), single(backend, {1, 3, 5, 7}, moment);
    batch.start(settings);
    const Tensor together = runToEnd(batch);
    for (int i = 0; i < 3; ++i) {
      single.start({settings[i]});
      EXPECT_LT(relativeError(together[i], runToEnd(single)[0]), 1e-6);
    }
  }
}

TEST(Noise, PhiloxGivesThePublishedAnswers) {
  const auto words = [](const Quad<uint32_t>& quad) { return std::to_array(quad.at); };
  EXPECT_EQ(words(philox({{0, 0, 0, 0}}, 0, 0)),
            (std::array{0x6627E8D5U, 0xE169C58DU, 0xBC57AC4CU, 0x9B00DBD8U}));
  EXPECT_EQ(words(philox({{~0U, ~0U, ~0U, ~0U}}, ~0U, ~0U)),
            (std::array{0x408F276DU, 0x41C83B0EU, 0xA20BC7C6U, 0x6D5451FDU}));
}

TEST(Noise, IsStandardNormalAndIndependentAcrossKeys) {
  constexpr int kCount = 400'001;
  for (const Backend& backend : hostBackends()) {
    const Tensor noise = backend.signal->noise({kCount}, {Purpose::Sampler, 1, 2});
    const auto mean = [](const Tensor& values) { return values.mean().item<double>(); };
    EXPECT_NEAR(mean(noise), 0, 0.006);
    EXPECT_NEAR(mean(noise.square()), 1, 0.01);
    EXPECT_NEAR(mean((noise > 2).to(at::kFloat)), 0.02275, 0.001);
    EXPECT_NEAR(mean(noise * noise.roll(1)), 0, 0.006);
    for (const NoiseKey other :
         {NoiseKey{Purpose::Measurement, 1, 2}, {Purpose::Sampler, 2, 2}, {Purpose::Sampler, 1, 3}})
      EXPECT_NEAR(mean(noise * backend.signal->noise({kCount}, other)), 0, 0.006);
  }
}

TEST(Sampler, PairedNoiseCancelsOverTwoOuterSteps) {
  // With m_y = 0 and M = 1, each x is its level times the step's noise.
  const Backend backend = plainBackend(at::kCPU);
  Dcts sampler(backend, {1, 3, 16, 16},
               [](const Tensor& x, const Tensor&, const Tensor&) { return at::zeros_like(x); });
  sampler.pairNoise();
  sampler.start({{.outerSteps = 5, .innerSteps = 1, .sigmaMax = 1, .sigmaMin = 1}});
  std::vector<Tensor> states;
  for (int step = 0; step < 3; ++step) {
    sampler.step();
    states.push_back(sampler.x().clone());
  }
  EXPECT_LT(relativeError(states[1], -states[0]), 1e-5);
  EXPECT_NEAR((states[2] * states[1]).mean().item<double>(), 0, 0.15);
  EXPECT_NEAR(states[2].std().item<double>(), 1, 0.1);
}

}  // namespace
}  // namespace dcts
