#include <random>

#include "base/strokes.h"
#include "engine/operators/operator.h"

namespace dcts {
namespace {

/// A(z) is z where the mask is 0, and 0 where it is 1.
class Inpainting : public LinearOperator {
 public:
  Inpainting(const OperatorSpec& spec, int /*side*/, SignalOps& ops)
      : kept_((1 - toTensor(valueOf<Image>(spec, "mask"))).to(ops.device())) {}

  Tensor apply(const Tensor& z) const override { return z * kept_; }
  Tensor adjoint(const Tensor& u) const override { return u * kept_; }

  /// A·Aᵀ is 1 on all that the adjoint keeps.
  std::unique_ptr<Conditioner> conditioner(Solver /*solver*/) const override {
    return std::make_unique<DirectConditioner>(
        *this, [](const Tensor& residual, const Tensor& c, const Tensor& variance) {
          return residual / (1 + variance / c);
        });
  }

 private:
  Tensor kept_;
};

void clearMasked(const OperatorSpec& spec, Image& y) {
  const std::vector<float>& mask = valueOf<Image>(spec, "mask").values;
  for (size_t i = 0; i < y.values.size(); ++i)
    if (mask[i % mask.size()] != 0) y.values[i] = 0;
}

/// From the generator's raw output: the standard leaves its distributions to each platform.
double drawBetween(std::mt19937& generator, double low, double high) {
  return low + (high - low) * double(generator()) / 4294967296.0;
}

/// Gently bent lines, each through the face.
Image randomScratches(int seed) {
  constexpr int kScratches = 7, kSteps = 10;
  std::mt19937 generator(seed);
  const auto spot = [&](double low, double high) {
    return Spot{drawBetween(generator, low, high), drawBetween(generator, low, high)};
  };
  std::vector<Stroke> strokes(kScratches);
  for (Stroke& stroke : strokes) {
    const Spot middle = spot(56, 200), reach = spot(-110, 110), bend = spot(-30, 30);
    stroke.radius = drawBetween(generator, 1.5, 4.5);
    for (int step = -kSteps; step <= kSteps; ++step) {
      const double t = double(step) / kSteps;
      stroke.path.push_back({middle.x + t * (reach.x + t * bend.x), middle.y + t * (reach.y + t * bend.y)});
    }
  }
  Image mask(1, kFaceSide, kFaceSide);
  paintStrokes(mask, strokes);
  return mask;
}

/// A square somewhere on the face.
Image randomBox(int seed) {
  constexpr int kBoxSide = 64, kMargin = 64;
  std::mt19937 generator(seed);
  const auto start = [&] { return int(drawBetween(generator, kMargin, kFaceSide - kMargin - kBoxSide)); };
  const int left = start(), top = start();
  Image mask(1, kFaceSide, kFaceSide);
  for (int y = top; y < top + kBoxSide; ++y) std::fill_n(&mask.at(0, y, left), kBoxSide, 1.0F);
  return mask;
}

/// The paper has no inpainting. Like colorizing, it measures some directions in full and the rest not at all.
Settings inpaintingPreset(std::string_view name, Task /*task*/, double noise) {
  Settings settings = namedTaskPreset(name, Task::Colorize, noise);
  if (settings.solver == Solver::Paper) return settings;
  settings.outerSteps = 15;
  settings.innerSteps = 2;
  settings.sigmaMax = 10;
  return settings;
}

}  // namespace

TaskInfo inpaintingTask() {
  return {.key = "inpaint",
          .label = "Inpaint",
          .help = "Parts of the picture are missing. Restoring fills them in.",
          .icon = "pen",
          .parameters = {{.key = "mask",
                          .label = "Mask",
                          .help = "A picture that is white, or an array that is 1, where pixels are missing",
                          .kind = Parameter::Kind::Mask,
                          .standard = "scratches",
                          .drawings = {{"scratches", "scratch pattern", "New scratches", randomScratches},
                                       {"box", "box", "New box", randomBox}},
                          .whyNeeded = "Inpainting needs a mask of what is missing."}},
          .make = construct<Inpainting>,
          .clearUnmeasured = clearMasked,
          .preset = inpaintingPreset};
}

}  // namespace dcts
