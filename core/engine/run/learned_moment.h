#pragma once

#include "engine/operators/operator.h"
#include "engine/priors/conditional_net.h"

namespace dcts {

/// m_y = E[z | x̃, y] from a conditional network, in place of equations (8) to (11).
class LearnedMoment {
 public:
  LearnedMoment(const ConditionalNet& network, double detail) : network_(network), detail_(detail) {}

  void beginRun(const Tensor& y) { keep(y_, y); }
  Tensor operator()(const Tensor& xTilde, const Tensor& sigma) const {
    const auto [mean, detailed] = network_.estimateImage(xTilde, sigma, y_);
    return at::lerp(mean, detailed, detail_).clamp_(-1, 1).contiguous();
  }

 private:
  const ConditionalNet& network_;
  double detail_;
  Tensor y_;
};

}  // namespace dcts
