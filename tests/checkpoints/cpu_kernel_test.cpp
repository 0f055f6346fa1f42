// What `dcts-engine check` leaves out: every tiling at random sizes, and the limits of 16-bit products.

#include <ATen/Parallel.h>
#include <torch/csrc/autograd/autograd.h>

#include <random>

#include "fixtures.h"

namespace dcts {
namespace {

Tensor convolved(const Backend& backend, const Tensor& x, const Tensor& weight,
                 ConvKind kind = ConvKind::Same) {
  NetworkOps& ops = *backend.network;
  const int outputs = int(weight.size(0));
  const GroupNorm norm{at::ones({outputs}), at::zeros({outputs}), 1};
  const Features y = ops.conv(weight, {}, kind)(ops.enter(x), {.normalized = true});
  return at::stack({ops.leave(y, outputs), ops.leave(ops.activate(y, {.norm = &norm}), outputs)});
}

TEST(CpuKernels, ConvolutionsOfAnySizeMatchLibTorch) {
  std::mt19937 random(3);
  SeededInputs normal(at::kCPU);
  const auto upTo = [&](int most) { return 2 + int(random() % (most - 1)); };
  for (int trial = 0; trial < 40; ++trial) {
    const bool wide = trial % 5 == 0;  // which takes the smaller tiles
    const int in = upTo(70) + (wide ? 450 : 0), out = upTo(70) + (wide ? 450 : 0), side = wide ? 11 : 75;
    const auto kind = ConvKind(trial % 4);
    const int size = kind == ConvKind::Same && trial % 3 == 1 ? 1 : 3;
    const Tensor x = normal({2, in, upTo(side), upTo(side)}),
                 weight = normal({out, in, size, size}) / std::sqrt(in);
    const Tensor expected = convolved(plainBackend(at::kCPU), x, weight, kind);
    for (const auto& [precision, tolerance] : {std::pair{Precision::Float32, 1e-5}, {Precision::Auto, 2e-3}})
      EXPECT_LE(relativeError(convolved(tunedBackend(at::kCPU, precision), x, weight, kind), expected),
                tolerance)
          << x.sizes() << " by " << weight.sizes() << ", kind " << trial % 4;
  }
}

TEST(CpuKernels, GradientsMatchLibTorch) {
  std::mt19937 random(4);
  SeededInputs normal(at::kCPU);
  for (int trial = 0; trial < 12; ++trial) {
    const int in = 32 + 8 * int(random() % 6), out = 32 + 8 * int(random() % 6);
    const int height = 1 + int(random() % 50), width = 1 + int(random() % 50);
    const std::vector inputs{normal({3, in, height, width}).requires_grad_(),
                             normal({out, in, 3, 3}).requires_grad_(), normal({out}).requires_grad_()};
    const Tensor direction = normal({3, out, height, width});
    const auto computeGradients = [&](const Backend& backend) {
      NetworkOps& ops = *backend.network;
      const Tensor y = ops.leave(ops.conv(inputs[1], inputs[2], ConvKind::Same)(ops.enter(inputs[0])), out);
      return torch::autograd::grad({(y * direction + y.square() / 100).sum()}, inputs);
    };
    const auto actual = computeGradients(differentiableBackend(at::kCPU, Precision::Float32)),
               expected = computeGradients(plainBackend(at::kCPU));
    for (size_t i = 0; i < inputs.size(); ++i)
      EXPECT_LT(relativeError(actual[i], expected[i]), 2e-5) << inputs[0].sizes() << ", input " << i;
  }
}

TEST(CpuKernels, IntegerSumsHoldAtAnyScaleAndWhenAllTermsAgree) {
  const Backend backend = tunedBackend(at::kCPU, Precision::Auto);
  Tensor spike = at::zeros({1, 1024, 6, 6});
  spike.select(1, 5).fill_(-1);
  for (const Tensor& x : {at::ones({1, 1024, 6, 6}), spike})
    for (const double scale : {1e-3, 1.0, 1e4})
      for (const int size : {1, 3}) {
        const Tensor weight = x.slice(2, 0, size).slice(3, 0, size).repeat({8, 1, 1, 1}) / (64 * scale);
        EXPECT_LE(relativeError(convolved(backend, x * scale, weight)[0],
                                at::conv2d(x * scale, weight, {}, 1, size / 2)),
                  2e-3);
      }
}

TEST(CpuKernels, ZerosStayZeroAndOverflowStaysVisible) {
  const Backend backend = tunedBackend(at::kCPU, Precision::Auto);
  const Tensor x = at::zeros({1, 8, 9, 9}), weight = at::ones({8, 8, 3, 3});
  EXPECT_FALSE(convolved(backend, x, weight).any().item<bool>());
  for (const float bad : {INFINITY, NAN}) {
    x[0][3][4][4] = bad;
    EXPECT_FALSE(convolved(backend, x, weight)[0][0][0][4][4].isfinite().item<bool>());
  }
}

TEST(CpuKernels, TheNumberOfThreadsChangesNoBit) {
  SeededInputs normal(at::kCPU);
  const Tensor x = normal({1, 40, 50, 37}), weight = normal({130, 40, 3, 3});
  const Backend backend = tunedBackend(at::kCPU, Precision::Auto);
  const int usual = at::get_num_threads();
  std::vector<Tensor> results;
  for (const int threads : {1, 5, usual}) {
    at::set_num_threads(threads);
    results.push_back(convolved(backend, x, weight));
  }
  if (backend.network->precision() == at::kFloat) GTEST_SKIP() << "this processor runs the plain ops";
  EXPECT_TRUE(results[1].equal(results[0]));
  EXPECT_TRUE(results[2].equal(results[0]));
}

TEST(CpuKernels, FftsOfEveryRadixMatchLibTorch) {
  SeededInputs normal(at::kCPU);
  SignalOps plain(at::kCPU);
  const auto tuned = tunedBackend(at::kCPU, Precision::Auto).signal;
  for (const auto [height, width] :
       {std::array{32, 32}, {45, 70}, {320, 288}, {384, 384}, {49, 250}, {44, 36}, {36, 45}}) {
    const Tensor x = normal({2, 3, height, width}), spectrum = plain.rfft(x);
    EXPECT_LE(relativeError(tuned->rfft(x), spectrum), 1e-6) << x.sizes();
    EXPECT_LE(relativeError(tuned->irfft(spectrum.clone(), width) / (height * width), x), 1e-6) << x.sizes();
  }
}

TEST(CpuKernels, NoiseIsThatOfEveryOtherBackend) {
  const NoiseKey key{Purpose::Sampler, 0xfedcba98, 77};
  const Tensor expected = SignalOps(at::kCPU).noise({1'000'003}, key);
  const Tensor noise = tunedBackend(at::kCPU, Precision::Auto).signal->noise(expected.sizes(), key);
  EXPECT_LE((noise - expected).abs().max().item<double>(), 5e-6);
}

TEST(CpuKernels, TheCapOnTheInstructionSetIsHonoured) {
  const char* cap = std::getenv("ONEDNN_MAX_CPU_ISA");
  if (cap == nullptr || cap != std::string("AVX2") || !__builtin_cpu_supports("avx2")) GTEST_SKIP();
  EXPECT_EQ(tunedBackend(at::kCPU, Precision::Auto).description, "CPU, AVX2, 16-bit");
}

}  // namespace
}  // namespace dcts
