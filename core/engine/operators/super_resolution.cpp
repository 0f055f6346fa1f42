#include "engine/operators/operator.h"
#include "engine/priors/spectra.h"

namespace dcts {
namespace {

int factorOf(const OperatorSpec& spec) {
  return int(valueOf<double>(spec, "factor"));
}

std::optional<ParameterValue> factorOfShape(const Image& y, bool /*isPicture*/) {
  for (const Parameter::Choice& factor : parameterNamed("factor").choices)
    if (y.width * std::get<double>(factor.value) == kFaceSide) return factor.value;
  return {};
}

/// Keys' cubic with a = -0.5.
double cubic(double distance) {
  const double d = std::abs(distance);
  return d <= 1 ? (1.5 * d - 2.5) * d * d + 1 : d < 2 ? ((-0.5 * d + 2.5) * d - 4) * d + 2 : 0;
}

/// R of MATLAB's antialiased bicubic reduction, in float64. The border mirrors with its pixel repeated.
Tensor reductionMatrix(int side, int factor) {
  Tensor matrix = at::zeros({side / factor, side}, at::kDouble);
  auto entries = matrix.accessor<double, 2>();
  for (int i = 0; i < side / factor; ++i) {
    const double centre = (i + 0.5) * factor - 0.5;
    for (int j = (i - 2) * factor; j < (i + 3) * factor; ++j) {
      const int wrapped = (j % (2 * side) + 2 * side) % (2 * side);
      entries[i][std::min(wrapped, 2 * side - 1 - wrapped)] += cubic((j - centre) / factor);
    }
  }
  return matrix / matrix.sum(1, true);
}

/// M·x·Mᵀ for each plane.
Tensor bothSides(const Tensor& matrix, const Tensor& x) {
  const Tensor rows = at::matmul(x, matrix.t()).flatten(0, 1);
  return at::bmm(matrix.expand({rows.size(0), -1, -1}), rows).unflatten(0, {-1, x.size(1)});
}

/// A(z) = R·z·Rᵀ.
class SuperResolution : public LinearOperator {
 public:
  SuperResolution(const OperatorSpec& spec, int side, SignalOps& ops) : ops_(ops) {
    const at::Device device = ops.device();
    const Tensor reduce = reductionMatrix(side, factorOf(spec));
    const auto [lambda, basis] = at::linalg_eigh(at::mm(reduce, reduce.t()));
    reduce_ = reduce.to(device, at::kFloat);
    basis_ = basis.to(device, at::kFloat);
    spectrum_ = at::outer(lambda, lambda).to(device, at::kFloat);
  }

  Tensor apply(const Tensor& z) const override { return bothSides(reduce_, z); }
  Tensor adjoint(const Tensor& u) const override { return bothSides(reduce_.t(), u); }

  std::unique_ptr<Conditioner> conditioner(Solver /*solver*/) const override {
    return std::make_unique<DirectConditioner>(*this, std::bind_front(&SuperResolution::solve, this));
  }

  /// The gain leaves out the frequencies that alias.
  std::optional<Stationary> stationary() const override {
    const int64_t rows = reduce_.size(0), side = reduce_.size(1), factor = side / rows;
    const Tensor kept =
        (double(rows) / 2 + 0.5 - at::fft_fftfreq(side, 1.0 / side, reduce_.options()).abs()).clamp(0, 1);
    const Tensor power = (at::fft_fft(reduce_[rows / 2]) * kept).abs().square() / factor;
    const Tensor gain = at::outer(power, power.narrow(0, 0, side / 2 + 1)).view({1, 1, side, -1});
    const auto merge = [=, this](const Tensor& a, const Tensor& r, const Tensor& w) {
      return filtered(ops_, a, 1 / (1 + w * gain)) + adjoint(solve(r, w, at::ones_like(w)));
    };
    return Stationary{
        gain, [=, this](const Tensor& y) { return adjoint(y) * (factor * factor); }, merge, {0.255, 0.15, 4}};
  }

 private:
  /// c·(c·A·Aᵀ + σ_y²·I)⁻¹·residual.
  Tensor solve(const Tensor& residual, const Tensor& c, const Tensor& variance) const {
    return bothSides(basis_, bothSides(basis_.t(), residual) / (spectrum_ + variance / c));
  }

  SignalOps& ops_;
  Tensor reduce_;    ///< R
  Tensor basis_;     ///< U, with R·Rᵀ = U·Λ·Uᵀ
  Tensor spectrum_;  ///< λ_i·λ_j
};

}  // namespace

TaskInfo superResolutionTask() {
  return {
      .key = "sr",
      .label = "Upscale",
      .help = "The picture is reduced. Restoring brings back its size.",
      .icon = "task-sr",
      .parameters = {{.key = "factor",
                      .label = "Factor",
                      .help = "How many times each side is reduced",
                      .kind = Parameter::Kind::Choice,
                      .standard = 4.0,
                      .choices = {{"2", "2×", 2.0}, {"4", "4×", 4.0}, {"8", "8×", 8.0}, {"16", "16×", 16.0}},
                      .inTaskName = true,
                      .infer = factorOfShape}},
      .make = construct<SuperResolution>,
      .shape = [](const OperatorSpec& spec,
                  int side) { return std::array{3, side / factorOf(spec), side / factorOf(spec)}; },
      .preset = namedTaskPreset};
}

}  // namespace dcts
