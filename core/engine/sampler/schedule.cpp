#include "engine/sampler/schedule.h"

#include <cmath>

namespace dcts {

namespace {

/// `count` of DDPM's 1000 levels, whose β rises linearly from 0.0001 to 0.02, and then 0.
std::vector<double> ddpmLevels(int count) {
  constexpr int kAll = 1000;
  std::array<double, kAll> all{};
  double kept = 1;
  for (int t = 0; t < kAll; ++t) {
    kept *= 1 - std::lerp(1e-4, 0.02, double(t) / (kAll - 1));
    all.at(kAll - 1 - t) = std::sqrt(1 / kept - 1);
  }
  std::vector<double> levels(count + 1, 0);
  for (int k = 0; k < count; ++k) levels[k] = all.at(k * (kAll - 1) / std::max(count - 1, 1));
  return levels;
}

}  // namespace

std::vector<double> polynomialLevels(double most, double least, int count) {
  const double first = std::pow(most, 1.0 / 7), last = std::pow(least, 1.0 / 7);
  std::vector<double> levels(count + 1, 0);
  for (int k = 0; k < count; ++k)
    levels[k] = std::pow(first + (last - first) * k / std::max(count - 1, 1), 7);
  return levels;
}

std::vector<double> noiseLevels(const Settings& settings) {
  if (settings.sampler == Sampler::Dps) return ddpmLevels(settings.outerSteps);
  return polynomialLevels(settings.sigmaMax, settings.sigmaMin, settings.outerSteps);
}

FlowNumbers::FlowNumbers(const Settings& settings, double from, double to, double time)
    : sigmaT(from),
      sigmaNext(to),
      s(time),
      sigmaBar((1 - s) * settings.sigmaSrc + s * sigmaNext),
      v(1 / (1 / (sigmaT * sigmaT) + s * s / (sigmaBar * sigmaBar))),
      weightX(v / (sigmaT * sigmaT)),
      weightR(v * s / (sigmaBar * sigmaBar)),
      c(settings.kappa * v),
      b((sigmaNext - settings.sigmaSrc) / sigmaBar),
      pull(1 - s * b) {}

std::vector<std::array<float, kStepRows>> stepTable(const Settings& settings) {
  const std::vector<double> levels = noiseLevels(settings);
  const double sigmaSrc = settings.sigmaSrc;
  const int inner = stepsPerLevel(settings);
  std::vector<std::array<float, kStepRows>> table;
  for (int k = 0; k < settings.outerSteps; ++k) {
    for (int j = 0; j < inner; ++j) {
      const FlowNumbers flow(settings, levels[k], levels[k + 1], double(j) / inner);
      if (!table.empty()) {  // the step before forms this one's x̃ (7)
        table.back()[kNextX] = float(flow.weightX);
        table.back()[kNextR] = float(flow.weightR);
      }

      auto& step = table.emplace_back();
      step[kSigma] = float(std::sqrt(flow.v));  // (8)
      step[kTrust] = float(flow.c);
      step[kKeep] = float(1 + flow.b / inner);  // (13)
      step[kPull] = float(flow.pull / inner);
      step[kEndsStep] = j + 1 == inner ? 1 : 0;
      step[kSource] = float(sigmaSrc);
    }
  }
  return table;
}

}  // namespace dcts
