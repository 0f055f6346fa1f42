#include "engine/operators/composed.h"
#include "engine/priors/colour_basis.h"
#include "engine/priors/spectra.h"

namespace dcts {
namespace {

/// To luma and chroma, then one filter for blur and reduction. Of a gray photo's chroma, only the hints are
/// seen, and nothing is under a scratch. Its noise is coloured, with the spectrum σ_y²·N(f).
class Composed : public LinearOperator {
 public:
  Composed(const ComposedSpec& spec, SignalOps& ops)
      : ops_(ops), noise_(toTensor(spec.noise).to(ops.device())) {
    const Tensor mixing =
        at::stack({at::tensor(at::ArrayRef(kLumaChroma[0])), at::tensor(at::ArrayRef(kLumaChroma[1])),
                   at::tensor(at::ArrayRef(kLumaChroma[2]))});
    mixing_ = mixing.to(ops.device(), at::kFloat);
    unmixing_ = at::linalg_inv(mixing).contiguous().to(ops.device(), at::kFloat);
    const Tensor parts = toTensor(spec.transfer), luma = at::tensor({1.0F, 0.0F, 0.0F}).view({1, 3, 1, 1});
    const Tensor seen = spec.hints.empty() ? at::ones_like(luma) : luma;
    transfer_ = at::complex(parts.narrow(1, 0, 1) * seen, parts.narrow(1, 1, 1) * seen).to(ops.device());
    reversed_ = transfer_.conj().resolve_conj();
    power_ = transfer_.abs().square();
    if (std::ranges::any_of(spec.hints.values, [](float weight) { return weight != 0; }))
      hints_ = (toTensor(spec.hints) * (1 - luma)).to(ops.device());
    if (!spec.mask.empty()) kept_ = (1 - toTensor(spec.mask)).to(ops.device());
  }

  Tensor apply(const Tensor& z) const override {
    const Tensor planes = mixChannels(mixing_, z);
    return withHints(unscratched(filtered(ops_, planes, transfer_)), planes);
  }
  Tensor adjoint(const Tensor& u) const override {
    return mixChannels(mixing_.t(), withHints(filtered(ops_, unscratched(u), reversed_), u));
  }

  /// The paper's solve would take the noise for white, so both solvers are this one.
  std::unique_ptr<Conditioner> conditioner(Solver /*solver*/) const override {
    return std::make_unique<Wiener>(*this);
  }

 private:
  /// Equation (10) at each frequency. In place of c stands the error that a prior really makes there: hardly
  /// more than the faces' own power P(f), which is far less in fine detail and in chroma. Under a
  /// scratch the residual is 0, as if the photo agreed with the prior there.
  class Wiener : public Conditioner {
   public:
    explicit Wiener(const Composed& op) : op_(op) {
      constexpr double kPowerAtTenth = 0.5, kSlope = -3.24, kChromaShare = 0.03, kFlatBelow = 0.004;
      const Frequencies f(op.ops_.device());
      const Tensor shares =
          at::tensor({1.0, kChromaShare, kChromaShare / 4}).to(op.ops_.device(), at::kFloat);
      faces_ = kPowerAtTenth * shares.view({1, 3, 1, 1}) *
               (at::hypot(f.down, f.across).clamp_min(kFlatBelow) * 10).pow(kSlope);
    }

    Tensor operator()(const Tensor& m, const Tensor& trust) override {
      constexpr double kHintedShare = 0.25;
      const Tensor c = perSample(trust, m), variance = perSample(variance_, m), residual = y_ - op_.apply(m);
      const Tensor error = c * faces_ / (c + faces_);
      Tensor change = filtered(op_.ops_, residual,
                               op_.reversed_ * (error / (error * op_.power_).addcmul_(variance, op_.noise_)));
      if (const Tensor& hints = op_.hints_; hints.defined())
        change.addcmul_(residual, hints / (hints.square() + variance / (kHintedShare * c)));
      return m + mixChannels(op_.unmixing_, change);
    }

   private:
    const Composed& op_;
    Tensor faces_;  ///< P(f)
  };

  Tensor unscratched(const Tensor& planes) const { return kept_.defined() ? planes * kept_ : planes; }
  Tensor withHints(Tensor result, const Tensor& planes) const {
    if (hints_.defined()) result.addcmul_(hints_, planes);
    return result;
  }

  SignalOps& ops_;
  Tensor noise_;  ///< N(f)
  Tensor mixing_, unmixing_;
  Tensor transfer_;  ///< H(f) per channel
  Tensor reversed_;  ///< its conjugate
  Tensor power_;     ///< |H(f)|²
  Tensor hints_;     ///< a weight per pixel and channel, if there are any
  Tensor kept_;      ///< 0 under scratches, if there are any
};

}  // namespace

std::unique_ptr<Operator> makeComposed(const ComposedSpec& spec, SignalOps& ops) {
  return std::make_unique<Composed>(spec, ops);
}

}  // namespace dcts
