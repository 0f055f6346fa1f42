#include "engine/operators/conjugate_gradients.h"

namespace dcts {
namespace {

constexpr double kMaxOversample = 8;

int paddedSide(const OperatorSpec& spec, int side) {
  return side + 2 * int(valueOf<double>(spec, "oversample") / 8 * side);
}

std::optional<ParameterValue> oversampleOfShape(const Image& y, bool /*isPicture*/) {
  const double oversample = 4.0 * (y.width - kFaceSide) / kFaceSide;
  if (oversample < 0 || oversample > kMaxOversample) return {};
  return oversample;
}

/// The magnitudes of the centred orthonormal FFT of the picture in [0, 1], padded with zeros. Where the
/// picture lies on the canvas changes no magnitude, so it lies at the origin and nothing is shifted.
class Phase : public Operator {
 public:
  Phase(const OperatorSpec& spec, int side, SignalOps& ops) : ops_(ops) {
    const int padded = paddedSide(spec, side);
    canvas_ = {side, side, padded, padded};
  }

  Tensor apply(const Tensor& z) const override { return linearize(z).value; }

  Linearization linearize(const Tensor& m) const override {
    const float gain = 0.5F / float(canvas_.width);
    const Tensor spectrum = ops_.rfft(ops_.pad(m, canvas_, gain, gain)), p = ops_.unitPhase(spectrum);
    return {ops_.project(spectrum, p),
            [=, this](const Tensor& d) { return ops_.project(ops_.rfft(ops_.pad(d, canvas_, gain, 0)), p); },
            [=, this](const Tensor& u) {
              return ops_.fold(ops_.irfft(ops_.lift(u, p), canvas_.width), canvas_, gain);
            }};
  }

  std::unique_ptr<Conditioner> conditioner(Solver solver) const override;

 private:
  SignalOps& ops_;
  Canvas canvas_{};
};

/// Fienup's hybrid input-output in place of equation (11). A field over the padding remembers what
/// earlier steps put there, and pushes the run out of the minima that hold a Gauss–Newton step. In place of c
/// stands a variance that falls with frequency, as a denoiser's error does.
class FeedbackConditioner : public Conditioner {
 public:
  FeedbackConditioner(const Canvas& canvas, SignalOps& ops) : canvas_(canvas), ops_(ops) {
    const Tensor down = at::fft_fftfreq(canvas.height, 1, ops.device()).unsqueeze(1);
    falloff_ = (at::hypot(down, at::fft_rfftfreq(canvas.width, 1, ops.device())) / kCorner).pow(kSteepness);
  }

  void begin(const Tensor& y, const Tensor& noise) override {
    const Tensor ones =
        at::ones({y.size(0), 3, canvas_.height, canvas_.width / 2 + 1}, y.options().dtype(at::kComplexFloat));
    // Averaged with its mirror, so that real FFTs serve, and scaled like an unnormalized spectrum.
    Conditioner::begin(at::real(ops_.lift(y, ones)) * canvas_.width, noise);
    keep(field_, at::zeros_like(y));
  }

  Tensor operator()(const Tensor& m, const Tensor& trust) override {
    constexpr double kFeedback = 0.9, kLeastMagnitude = 1e-6;
    const Tensor c = perSample(trust, m), noise = 4 * perSample(variance_, m), w = c / (c + noise);
    inside(field_).copy_(m).add_(1).mul_(0.5);
    const Tensor spectrum = ops_.rfft(field_), re = at::real(spectrum), im = at::imag(spectrum);
    const Tensor magnitude = (re * re).addcmul_(im, im).sqrt_().clamp_min_(kLeastMagnitude * canvas_.width);
    // The gain is 2·c(f)/(c(f) + 8·σ_y²): y sees half of each coefficient, and u is half of m.
    const Tensor gain = 2.0 / (canvas_.height * canvas_.width) /
                        (falloff_ * c.pow(kCornerDrift)).add_(1).mul_(2 * noise / c).add_(1);
    const Tensor change = ops_.irfft(spectrum * (y_ / magnitude).sub_(1).mul_(gain), canvas_.width);
    field_.mul_(w * (1 - kFeedback)).addcmul_(change, w * (1 - w / 2), -kFeedback);
    return at::add(m, inside(change), 2);
  }

  std::vector<Tensor> memory() const override { return {field_}; }

 private:
  // c(f) = c/(1 + (f/kCorner)^kSteepness·c^kCornerDrift), after the bundled prior's error on held-out faces.
  static constexpr double kCorner = 0.085, kSteepness = 1.8, kCornerDrift = 0.56;

  Tensor inside(const Tensor& field) const {
    return field.narrow(2, 0, canvas_.pictureHeight).narrow(3, 0, canvas_.pictureWidth);
  }

  Canvas canvas_;
  SignalOps& ops_;
  Tensor falloff_;
  Tensor field_;  ///< the picture in [0, 1] inside, the feedback outside
};

std::unique_ptr<Conditioner> Phase::conditioner(Solver solver) const {
  if (solver == Solver::Tuned) return std::make_unique<FeedbackConditioner>(canvas_, ops_);
  return std::make_unique<CgConditioner>(*this, ops_);
}

}  // namespace

TaskInfo phaseTask() {
  return {
      .key = "phase",
      .label = "Phase retrieval",
      .help = "Only the magnitudes of the picture's Fourier transform are kept.",
      .icon = "task-phase",
      .parameters = {{.key = "oversample",
                      .label = "Oversampling",
                      .help =
                          "The zeros on each edge, in eighths of the side. More make the face easier to find",
                      .kind = Parameter::Kind::Number,
                      .standard = 2.0,
                      .max = kMaxOversample,
                      .infer = oversampleOfShape}},
      .make = construct<Phase>,
      .shape = [](const OperatorSpec& spec,
                  int side) { return std::array{3, paddedSide(spec, side), paddedSide(spec, side)}; },
      .magnitudes = true,
      .preset = namedTaskPreset,
      .dapsStep = 5e-5,
      .dpsStep = 1};
}

}  // namespace dcts
