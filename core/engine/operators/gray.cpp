#include "base/error.h"
#include "engine/operators/operator.h"

namespace dcts {
namespace {

using GrayWeights = std::array<double, 3>;

/// A(z) = w·(R, G, B).
class Gray : public LinearOperator {
 public:
  Gray(const OperatorSpec& spec, int /*side*/, SignalOps& ops)
      : weights_(at::tensor(at::ArrayRef(valueOf<GrayWeights>(spec, "gray-weights")))
                     .view({1, 3, 1, 1})
                     .to(ops.device(), at::kFloat)),
        energy_(weights_.square().sum()) {}

  Tensor apply(const Tensor& z) const override { return (z * weights_).sum(1, true); }
  Tensor adjoint(const Tensor& u) const override { return u * weights_; }

  std::unique_ptr<Conditioner> conditioner(Solver /*solver*/) const override {
    return std::make_unique<DirectConditioner>(
        *this, [this](const Tensor& residual, const Tensor& c, const Tensor& variance) {
          return residual / (energy_ + variance / c);
        });
  }

  std::optional<Stationary> stationary() const override {
    // Other weights are merged as if they were even. The residual, taken with the true ones, makes up for it.
    return Stationary{at::tensor({1.0F / 3, 0.0F, 0.0F}).view({1, 3, 1, 1}).to(weights_.device()),
                      [](const Tensor& y) { return y.expand({-1, 3, -1, -1}); },
                      [](const Tensor& a, const Tensor& r, const Tensor& w) {
                        return at::addcmul(a, r - a.mean(1, true), w / (3 + w));
                      },
                      {0.35, 5, 9}};
  }

 private:
  Tensor weights_;
  Tensor energy_;  ///< |w|²
};

std::optional<ParameterValue> usualGrayWeights(const Image& /*y*/, bool isPicture) {
  return isPicture ? kLumaWeights : kEvenWeights;
}

/// Files may hold other weights than the two on offer.
void requireUnitSum(const ParameterValue& value) {
  const auto [red, green, blue] = std::get<GrayWeights>(value);
  if (!(std::abs(red + green + blue - 1) < 1e-3)) throw UsageError("The gray weights must sum to 1.");
}

}  // namespace

TaskInfo grayTask() {
  return {.key = "colorize",
          .label = "Colorize",
          .help = "The picture is turned gray.",
          .icon = "task-colorize",
          .parameters = {{.key = "gray-weights",
                          .label = "Gray",
                          .help = "How red, green and blue make gray",
                          .kind = Parameter::Kind::Choice,
                          .standard = kEvenWeights,
                          .choices = {{"even", "Mean", kEvenWeights},
                                      {"luma", "Luma, as in photos", kLumaWeights}},
                          .infer = usualGrayWeights,
                          .rule = requireUnitSum}},
          .make = construct<Gray>,
          .shape = [](const OperatorSpec& /*spec*/, int side) { return std::array{1, side, side}; },
          .preset = namedTaskPreset};
}

}  // namespace dcts
