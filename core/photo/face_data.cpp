#include "photo/face_data.h"

#include <cmath>
#include <complex>
#include <numbers>

#include "base/error.h"
#include "base/measurement.h"

namespace dcts {
namespace {

/// Multiplying turns and scales.
using Planar = std::complex<double>;

Planar planar(Spot spot) {
  return {spot.x, spot.y};
}

Spot spotAt(Planar place) {
  return {place.real(), place.imag()};
}

}  // namespace

Spot FaceFrame::at(double u, double v) const {
  return spotAt(planar(centre) + Planar(u, v) * std::polar(side / 2, angle));
}

std::array<Spot, 4> FaceFrame::corners() const {
  return {at(-1, -1), at(1, -1), at(1, 1), at(-1, 1)};
}

FaceFrame frameOf(const FacePoints& points) {
  constexpr double kLeastSpan = 2, kLeastSine = 0.3;
  const Planar eyes = (planar(points.leftEye) + planar(points.rightEye)) / 2.0;
  const Planar u = planar(points.mouth) - eyes;
  Planar e = planar(points.rightEye) - planar(points.leftEye);
  const double sine = std::sin(std::arg(u) - std::arg(e));
  if (!(std::abs(e) >= kLeastSpan && std::abs(u) >= kLeastSpan && std::abs(sine) >= kLeastSine) ||
      !std::isfinite(std::abs(e) + std::abs(u)))
    throw Error("These points make no face. Mark the middle of each eye, and of the mouth.");
  if (sine < 0) e = -e;
  return {spotAt(eyes + 0.1 * u), 2 * std::max(2.0 * std::abs(e), 1.8 * std::abs(u)),
          std::arg(e + Planar(u.imag(), -u.real()))};
}

FacePoints nudged(const FacePoints& points, Spot shift, double degrees, double scale) {
  const Planar centre = planar(frameOf(points).centre);
  const Planar change = scale * std::polar(1.0, degrees * std::numbers::pi / 180);
  const auto moved = [&](Spot spot) {
    return spotAt(centre + (planar(spot) - centre) * change + planar(shift));
  };
  return {moved(points.leftEye), moved(points.rightEye), moved(points.mouth)};
}

void validate(const FaceDegradation& degradation) {
  const auto requireRange = [](const char* name, std::optional<double> value, double min, double max) {
    if (value && !(*value >= min && *value <= max))
      throw UsageError(text("A face's ", name, " must be in [", min, ", ", max, "], got ", *value, "."));
  };
  requireRange("noise", degradation.noise, 0, kMaxPhotoNoise);
  requireRange("blur", degradation.blur, 0, kMaxPhotoBlur);
  requireRange("resolution", degradation.resolution, kLeastResolution, 1e6);
  if (!degradation.shake.empty()) validateKernel(degradation.shake);
}

}  // namespace dcts
