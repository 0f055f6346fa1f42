#pragma once

#include "engine/operators/operator.h"
#include "engine/run/view_cycle.h"

namespace dcts {

/// E[z | x̃, y] without approximation (9), for a prior that takes coloured noise. x̃ and y are both Gaussian
/// views of z, so they merge into one view whose noise is low wherever the measurement sees. The prior
/// denoises that. docs/method.md has the equations.
class ExactMoment {
 public:
  /// κ = `neutralKappa` weighs the measurement as its noise level says; twice that, twice as much.
  ExactMoment(const Denoiser& denoiser, const Operator& op, Stationary stationary, double neutralKappa)
      : views_(denoiser), op_(op), stationary_(std::move(stationary)), neutralKappa_(neutralKappa) {}

  /// Starts a run on measurements [B, ...] with noise levels σ_y, [B].
  void begin(const Tensor& y, const Tensor& noise, std::span<const Settings> settings);
  /// (x̃, √v, c) → m_y.
  Tensor operator()(const Tensor& xTilde, const Tensor& sigma, const Tensor& c);
  /// See Conditioner::memory().
  std::vector<Tensor> memory() const { return {latest_, views_.turn()}; }

 private:
  ViewCycle views_;
  const Operator& op_;
  Stationary stationary_;
  double neutralKappa_;
  Tensor y_;
  Tensor precision_;  ///< 1/(neutralKappa·σ_y²), [B]
  Tensor guidance_;
  Tensor latest_;  ///< the last m_y
};

}  // namespace dcts
