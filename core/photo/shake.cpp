#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/error.h"
#include "base/measurement.h"
#include "photo/face_data.h"

namespace dcts {

Image lineShake(double length, double degrees) {
  const double angle = degrees * std::numbers::pi / 180;
  return pathShake(std::array<Spot, 2>{{{0, 0}, {length * std::cos(angle), -length * std::sin(angle)}}});
}

Image pathShake(std::span<const Spot> path) {
  constexpr double kStep = 0.1;
  constexpr int kMostReach = kMaxKernelSide / 2;
  const auto require = [](bool fits) {
    if (!fits) throw UsageError(text("A shake can span at most ", kMaxKernelSide - 1, " pixels."));
  };
  std::vector<std::pair<Spot, double>> trail;  // each place, with the length that it stands for
  Spot centre;
  double total = 0;
  for (size_t i = 1; i < path.size(); ++i) {
    const Spot from = path[i - 1], to = path[i];
    const double length = std::hypot(to.x - from.x, to.y - from.y);
    require(length <= 2 * kMaxKernelSide);
    const int parts = int(std::ceil(length / kStep));
    for (int part = 0; part < parts; ++part) {
      const double t = (part + 0.5) / parts;
      trail.emplace_back(Spot{std::lerp(from.x, to.x, t), std::lerp(from.y, to.y, t)}, length / parts);
    }
    centre = {centre.x + length * (from.x + to.x) / 2, centre.y + length * (from.y + to.y) / 2};
    total += length;
  }
  if (trail.empty()) return {};

  double reach = 0;
  for (auto& [place, length] : trail) {
    place = {centre.x / total - place.x, centre.y / total - place.y};  // flipped, since it will be correlated
    reach = std::max({reach, std::abs(place.x), std::abs(place.y)});
  }
  require(reach < kMostReach);
  const int half = int(reach) + 1;
  Image kernel(1, 2 * half + 1, 2 * half + 1);
  for (const auto& [place, length] : trail) {
    const double x = place.x + half, y = place.y + half;
    for (const int row : {int(y), int(y) + 1})
      for (const int column : {int(x), int(x) + 1})
        kernel.at(0, row, column) +=
            float((1 - std::abs(y - row)) * (1 - std::abs(x - column)) * length / total);
  }
  return kernel;
}

}  // namespace dcts
