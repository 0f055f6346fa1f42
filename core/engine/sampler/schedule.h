#pragma once

#include <array>
#include <vector>

#include "base/settings.h"
#include "engine/backends/geometry.h"

namespace dcts {

/// `count` levels, evenly spaced in σ^(1/7), and then 0.
std::vector<double> polynomialLevels(double most, double least, int count);
/// σ_0 to σ_L, which is 0.
std::vector<double> noiseLevels(const Settings& settings);

/// The scalars of the inner flow from σ_t to σ_t', at the time s.
struct FlowNumbers {
  FlowNumbers(const Settings& settings, double from, double to, double time);

  double sigmaT, sigmaNext, s;
  double sigmaBar;  ///< (5)
  double v;         ///< (7)
  double weightX;   ///< of x_t in x̃ (7)
  double weightR;   ///< of r in x̃
  double c;         ///< (9)
  double b;         ///< the weight of r in the velocity (12)
  double pull;      ///< the weight of m_y in it
};

/// The numbers of every inner step, in order, indexed by StepRow.
std::vector<std::array<float, kStepRows>> stepTable(const Settings& settings);

}  // namespace dcts
