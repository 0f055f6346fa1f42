#pragma once

#include <ATen/CPUGeneratorImpl.h>

#include <random>

#include "engine/tensor.h"

namespace dcts {

/// Seeded random scalars and CPU tensors, independent of LibTorch's global generator.
class RandomSource {
 public:
  explicit RandomSource(uint64_t seed)
      : engine_(seed), generator_(at::detail::createCPUGenerator(engine_())) {}

  double drawUniform(double min = 0, double max = 1) {
    return std::uniform_real_distribution(min, max)(engine_);
  }
  double drawNormal(double mean, double std) { return std::normal_distribution(mean, std)(engine_); }
  double drawTriangular(double min, double mode, double max) {
    const std::array bounds{min, mode, max}, densities{0.0, 1.0, 0.0};
    return std::piecewise_linear_distribution(bounds.begin(), bounds.end(), densities.begin())(engine_);
  }
  bool drawBernoulli(double probability) { return drawUniform() < probability; }
  /// Returns an integer in [0, `count`).
  int drawIndex(int count) { return std::uniform_int_distribution(0, count - 1)(engine_); }
  /// Returns standard normal noise.
  Tensor drawNoise(at::IntArrayRef shape) { return at::randn(shape, generator_); }

 private:
  std::mt19937_64 engine_;
  at::Generator generator_;
};

}  // namespace dcts
