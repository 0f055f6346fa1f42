#include "jobs/display.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>

#include "base/error.h"

namespace dcts {
namespace {

/// Black at 0 and white at the largest value, along a curve.
template <class Curve>
Picture pictureFromZero(Image image, const Curve& curve) {
  const float peak = std::max(std::ranges::max(image.values), 1e-20F);
  for (float& value : image.values) value = 2 * curve(std::max(value, 0.0F) / peak) - 1;
  return toPicture(image);
}

Picture pictureOfValues(const Image& y, bool magnitudes) {
  if (!magnitudes) return toPicture(y);
  constexpr float kSpan = 1000;
  return pictureFromZero(y, [](float share) { return std::log1p(kSpan * share) / std::log1p(kSpan); });
}

}  // namespace

Picture pictureOf(const Measurement& measurement) {
  return pictureOfValues(measurement.y, infoOf(measurement.op.task).magnitudes);
}

Picture pictureOf(const MeasurementFile& file, const ImportChoices& settled) {
  return pictureOfValues(convertedValues(file, settled), holdsMagnitudes(settled));
}

Picture pictureOfKernel(const Image& kernel) {
  if (kernel.empty()) return {};
  const Image path = centredKernel(kernel);
  const int side = std::max(path.height, path.width) + 2;
  Image square(1, side, side);
  for (int y = 0; y < path.height; ++y)
    for (int x = 0; x < path.width; ++x)
      square.at(0, (side + path.height) / 2 - 1 - y, (side + path.width) / 2 - 1 - x) = path.at(0, y, x);
  return pictureFromZero(square, [](float share) { return std::sqrt(share); });
}

Picture pictureOfPattern(const OperatorSpec& op) {
  const Image* pattern = patternOf(op);
  if (pattern == nullptr) return {};
  if (infoOf(op.task).pattern()->kind == Parameter::Kind::Kernel) return pictureOfKernel(*pattern);
  return pictureFromZero(*pattern, std::identity());
}

std::optional<std::string> residualWarning(double residual, double noise) {
  constexpr double kSlack = 0.01;  // a result never fits exactly, even without noise
  const std::string opening = std::format(
      "The result is {:.2g} away from the measurement, where σ_y predicts {:.2g}. ", residual, noise);
  if (residual > 1.5 * noise + kSlack)
    return opening + "The noise may be stronger than stated, or the kernel, range or factor may be wrong.";
  if (residual < 0.4 * noise - kSlack)
    return opening + "The noise may be weaker than stated: a lower σ_y keeps more detail.";
  return {};
}

}  // namespace dcts
