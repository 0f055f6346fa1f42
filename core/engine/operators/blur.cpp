#include <numbers>

#include "base/camera_shake.h"
#include "engine/operators/conjugate_gradients.h"
#include "engine/priors/spectra.h"

namespace dcts {
namespace {

/// The next multiple of 16 whose factors are 2, 3 and 5. FFTs of other sizes take several times as long.
int smoothSize(int least) {
  for (int size = (least + 15) / 16 * 16;; size += 16) {
    int rest = size;
    for (const int factor : {2, 3, 5})
      while (rest % factor == 0) rest /= factor;
    if (rest == 1) return size;
  }
}

/// Drops zero rows and columns, in pairs so that the centre stays.
Tensor withoutZeroBorder(Tensor kernel) {
  for (const int axis : {2, 3})
    while (kernel.size(axis) > 1 &&
           !(kernel.select(axis, 0).any() | kernel.select(axis, -1).any()).item<bool>())
      kernel = kernel.slice(axis, 1, -1);
  return kernel;
}

/// ∇ᵀ·∇·z, with no differences across the border.
Tensor roughness(const Tensor& z) {
  Tensor sum = at::zeros_like(z);
  for (const int axis : {2, 3}) {
    const Tensor slope = z.diff(1, axis);
    sum.slice(axis, 1).add_(slope);
    sum.slice(axis, 0, -1).sub_(slope);
  }
  return sum;
}

/// Its spectrum.
Tensor roughnessGain(const Canvas& canvas, at::Device device) {
  const auto along = [](const Tensor& frequency) { return 2 - 2 * (2 * std::numbers::pi * frequency).cos(); };
  return along(at::fft_fftfreq(canvas.height, 1, device)).unsqueeze(1) +
         along(at::fft_rfftfreq(canvas.width, 1, device));
}

/// Mirror by half the kernel, then correlate, through FFTs.
class Blur : public LinearOperator {
 public:
  Blur(const OperatorSpec& spec, int side, SignalOps& ops) : ops_(ops) {
    const Tensor kernel = withoutZeroBorder(toTensor(valueOf<Image>(spec, "kernel")));
    const int rows = int(kernel.size(2) / 2), columns = int(kernel.size(3) / 2);
    bare_ = {side, side, smoothSize(side + 2 * rows), smoothSize(side + 2 * columns)};
    mirrored_ = {side, side, bare_.height, bare_.width, rows, columns};
    const Tensor spectrum = at::fft_rfft2(kernel, at::IntArrayRef{bare_.height, bare_.width}).contiguous();
    gain_ = at::fft_rfft2(kernel, at::IntArrayRef{side, side}).abs().square().to(ops.device());
    paddedGain_ = spectrum.abs().square().to(ops.device());
    convolve_ = spectrum.to(ops.device());
    correlate_ = spectrum.conj().resolve_conj().to(ops.device());
  }

  Tensor apply(const Tensor& z) const override { return through(z, mirrored_, correlate_, bare_); }
  Tensor adjoint(const Tensor& u) const override { return through(u, bare_, convolve_, mirrored_); }

  std::unique_ptr<Conditioner> conditioner(Solver /*solver*/) const override {
    return std::make_unique<CgConditioner>(*this, ops_);
  }

  std::optional<Stationary> stationary() const override {
    return Stationary{
        gain_, std::bind_front(&Blur::guess, this), std::bind_front(&Blur::merge, this), {0.27, 0.15, 3}};
  }

 private:
  /// The smooth picture that fits y. A lopsided kernel leaves a strip along the border in doubt, and the
  /// merges keep there what they find, so y itself would leave a ghost.
  Tensor guess(const Tensor& y) const {
    constexpr double kSmoothing = 0.05;
    constexpr int kIterations = 14;
    const auto system = [&](const Tensor& z) { return adjoint(apply(z)).add_(roughness(z), kSmoothing); };
    return y + solve(system, paddedGain_ + kSmoothing * roughnessGain(bare_, y.device()),
                     adjoint(y) - system(y), kIterations);
  }

  /// (I + w·Aᵀ·A)·d = w·Aᵀ·r. The Wiener filter alone acts on a, whose noise must come out alike everywhere,
  /// also where a lopsided kernel never looks.
  Tensor merge(const Tensor& a, const Tensor& r, const Tensor& w) const {
    constexpr int kIterations = 6;
    const auto system = [&](const Tensor& d) { return at::addcmul(d, w, adjoint(apply(d))); };
    return solve(system, 1 + w * paddedGain_, w * adjoint(r), kIterations)
        .add_(filtered(ops_, a, 1 / (1 + w * gain_)));
  }

  /// system(d) = target, by conjugate gradients. Dividing by the system's spectrum would solve it but for the
  /// border, where that diverges, so it serves as the preconditioner.
  Tensor solve(const std::function<Tensor(const Tensor&)>& system, const Tensor& spectrum,
               const Tensor& target, int iterations) const {
    const auto dot = [](const Tensor& u, const Tensor& v) {
      return (u * v).sum({1, 2, 3}, true).clamp_min_(1e-30);
    };
    const Tensor inverse = spectrum.reciprocal().to(at::kComplexFloat);
    Tensor d = at::zeros_like(target), left = target.clone(), direction, size;
    for (int i = 0; i < iterations; ++i) {
      const Tensor solved = through(left, bare_, inverse, bare_),
                   before = std::exchange(size, dot(left, solved));
      direction = i == 0 ? solved : at::addcmul(solved, direction, size / before);
      const Tensor image = system(direction), step = size / dot(direction, image);
      d.addcmul_(direction, step);
      left.addcmul_(image, step, -1);
    }
    return d;
  }

  Tensor through(const Tensor& x, const Canvas& from, const Tensor& filter, const Canvas& to) const {
    const Tensor spectrum = ops_.filter(ops_.rfft(ops_.pad(x, from, 1, 0)), filter);
    return ops_.fold(ops_.irfft(spectrum, to.width), to, 1 / float(to.height * to.width));
  }

  SignalOps& ops_;
  Canvas bare_{};  ///< holds a measurement
  Canvas mirrored_{};
  Tensor convolve_, correlate_;
  Tensor gain_, paddedGain_;  ///< |H|², at the size of the picture and of the canvas
};

}  // namespace

TaskInfo blurTask() {
  return {.key = "deblur",
          .label = "Deblur",
          .help = "The picture is blurred by a known kernel.",
          .icon = "task-deblur",
          .parameters = {{.key = "kernel",
                          .label = "Kernel",
                          .help = "A point-spread function: an array, a picture or a table of numbers",
                          .kind = Parameter::Kind::Kernel,
                          .standard = "shake",
                          .drawings = {{"shake", "camera shake", "New shake",
                                        [](int seed) { return cameraShake(seed); }}},
                          .whyNeeded = "Deblurring needs the kernel that blurred the input."}},
          .make = construct<Blur>,
          .preset = namedTaskPreset,
          .dapsStep = 5e-5};
}

}  // namespace dcts
