#pragma once

#include "engine/run/exact_moment.h"
#include "engine/run/learned_moment.h"

namespace dcts {

/// (x̃, √v, c) → m_y for faces, in the way that the solver, the prior and the operator call for.
class FaceMoment {
 public:
  /// For an unknown degradation, `denoiser` is a ConditionalNet.
  FaceMoment(const Denoiser& denoiser, const Operator& op, const OperatorSpec& spec, Solver solver);

  /// Starts a run on measurements [B, ...] with noise levels σ_y, [B].
  void begin(const Tensor& y, const Tensor& noise, std::span<const Settings> settings);
  /// Where the prior's own estimate is formed on the way, `m` gets a copy.
  Tensor operator()(const Tensor& xTilde, const Tensor& sigma, const Tensor& c, Tensor* m = nullptr);
  bool isExact() const { return exact_.has_value(); }
  /// See Conditioner::memory().
  std::vector<Tensor> memory() const;

 private:
  const Denoiser& denoiser_;
  // Exactly one of these is set.
  std::unique_ptr<Conditioner> conditioner_;
  std::optional<ExactMoment> exact_;
  std::optional<LearnedMoment> learned_;
};

}  // namespace dcts
