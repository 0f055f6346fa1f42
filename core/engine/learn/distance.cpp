#include "engine/learn/distance.h"

#include <algorithm>
#include <numbers>

namespace dcts::plane {

DistanceFrom::DistanceFrom(const Mixture& law) {
  constexpr int kDirections = 16, kCells = 512;
  constexpr double kDeviations = 5, kLeastWeight = 1e-6;
  for (int turn = 0; turn < kDirections; ++turn) {
    const Point direction = Point::heading(std::numbers::pi * turn / kDirections);
    const auto deviationOf = [&](const Gaussian& part) {
      return std::sqrt(direction.dot(part.covariance * direction));
    };
    double start = HUGE_VAL, end = -HUGE_VAL;
    for (const Gaussian& part : law.parts()) {
      if (part.weight < kLeastWeight) continue;
      start = std::min(start, direction.dot(part.mean) - kDeviations * deviationOf(part));
      end = std::max(end, direction.dot(part.mean) + kDeviations * deviationOf(part));
    }
    Slice slice{direction, start, (end - start) / kCells, std::vector<double>(kCells)};
    for (const Gaussian& part : law.parts()) {
      const double centre = direction.dot(part.mean), width = std::numbers::sqrt2 * deviationOf(part);
      for (int i = 0; i < kCells; ++i)
        slice.below[i] += part.weight * std::erfc((centre - start - (i + 0.5) * slice.cell) / width) / 2;
    }
    slices_.push_back(std::move(slice));
  }
}

// In one dimension the distance is the area between the two distribution functions.
double DistanceFrom::operator()(const Cloud& cloud) const {
  const double share = 1 / double(cloud.size());
  double sum = 0;
  for (const Slice& slice : slices_) {
    const size_t cells = slice.below.size();
    std::vector<double> mass(cells + 1);
    double area = 0, below = 0;
    for (const Point point : cloud) {
      const double place = (slice.direction.dot(point) - slice.start) / slice.cell;
      if (!std::isfinite(place)) return HUGE_VAL;
      const double inside = std::clamp(place, 0.0, double(cells));
      area += std::abs(place - inside) * share;
      mass[std::lround(inside)] += share;
    }
    for (size_t i = 0; i < cells; ++i) {
      below += mass[i];
      area += std::abs(below - slice.below[i]);
    }
    sum += area * slice.cell;
  }
  return sum / double(slices_.size());
}

}  // namespace dcts::plane
