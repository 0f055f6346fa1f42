#pragma once

#include "base/presets.h"
#include "engine/backends/signal_ops.h"
#include "engine/tasks.h"

namespace dcts {

/// The least σ_y that is assumed: an eighth of an 8-bit level. At 0 the systems would be singular.
inline constexpr double kLeastNoise = 1e-3;

/// Copies `values` into a buffer that stays where it is, as a recorded step needs.
void keep(Tensor& buffer, const Tensor& values);

/// Pulls the prior's estimate towards the measurement: (m, c) → m_y. It keeps its tensors in fixed
/// buffers, so that a recorded step serves every later run with the same batch size.
class Conditioner {
 public:
  virtual ~Conditioner() = default;

  /// Starts a run on measurements [B, ...] with noise levels σ_y, [B].
  virtual void begin(const Tensor& y, const Tensor& noise);
  virtual Tensor operator()(const Tensor& m, const Tensor& c) = 0;
  /// The float buffers that one call leaves for the next. Writing to them puts a run back where it was.
  virtual std::vector<Tensor> memory() const { return {}; }

 protected:
  Tensor y_;
  Tensor variance_;  ///< σ_y², [B]
};

/// A near a point m: its value, and products with its Jacobian J.
struct Linearization {
  Tensor value;
  std::function<Tensor(const Tensor&)> push;  ///< J·d
  std::function<Tensor(const Tensor&)> pull;  ///< Jᵀ·u
};

/// How far each estimate of the exact moment is pushed on, away from the Gaussian one. Tuned on validation
/// faces. At low levels the sampler's noise is too weak to undo a push, so those compound and are rationed.
struct Guidance {
  double share;
  double lowLevel;
  double mostLowLevels;  ///< a run with more gets a smaller share
};

/// What the exact moment needs of a linear A that treats each frequency, and each channel of colourBasis(),
/// nearly on its own.
struct Stationary {
  Tensor gain;  ///< the spectrum of Aᵀ·A, [1, 1 or 3, H, W/2 + 1]
  /// y → a rough picture.
  std::function<Tensor(const Tensor&)> guess;
  /// (a, r, w) → the d that minimizes |d - a|² + w·|A·d - r|², or nearly. The w broadcasts over a batch.
  std::function<Tensor(const Tensor&, const Tensor&, const Tensor&)> merge;
  Guidance guidance;
};

/// The measurement's A, on batches of square RGB images. Immutable. It outlives what it returns.
class Operator {
 public:
  virtual ~Operator() = default;

  virtual Tensor apply(const Tensor& z) const = 0;
  virtual Linearization linearize(const Tensor& m) const = 0;
  virtual std::unique_ptr<Conditioner> conditioner(Solver solver) const = 0;
  virtual std::optional<Stationary> stationary() const { return {}; }
};

class LinearOperator : public Operator {
 public:
  virtual Tensor adjoint(const Tensor& u) const = 0;
  Linearization linearize(const Tensor& m) const final;
};

/// Equation (10), for an operator that can apply (c·A·Aᵀ + σ_y²·I)⁻¹ directly.
class DirectConditioner : public Conditioner {
 public:
  /// (residual, c, σ_y²) → c·(c·A·Aᵀ + σ_y²·I)⁻¹·residual. The scalars broadcast over a batch.
  using Solve = std::function<Tensor(const Tensor&, const Tensor&, const Tensor&)>;

  DirectConditioner(const LinearOperator& op, Solve solve) : op_(op), solve_(std::move(solve)) {}
  Tensor operator()(const Tensor& m, const Tensor& c) override;

 private:
  const LinearOperator& op_;
  Solve solve_;
};

/// For TaskInfo::make.
template <class Kind>
std::unique_ptr<Operator> construct(const OperatorSpec& spec, int side, SignalOps& ops) {
  return std::make_unique<Kind>(spec, side, ops);
}

/// The one for the spec's task.
std::unique_ptr<Operator> makeOperator(const OperatorSpec& spec, int side, SignalOps& ops);

}  // namespace dcts
