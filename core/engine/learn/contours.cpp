#include "engine/learn/contours.h"

#include <algorithm>
#include <numeric>

namespace dcts::plane {
namespace {

constexpr int kGridSide = 96;

/// Rows of points over all that is visible of the law.
Cloud gridOver(const Mixture& law) {
  constexpr double kDeviations = 3.5, kLeastWeight = 1e-3;
  Point low{HUGE_VAL, HUGE_VAL}, high{-HUGE_VAL, -HUGE_VAL};
  for (const Gaussian& part : law.parts()) {
    if (part.weight < kLeastWeight) continue;
    const Point reach = Point{std::sqrt(part.covariance.xx), std::sqrt(part.covariance.yy)} * kDeviations;
    low = {std::min(low.x, part.mean.x - reach.x), std::min(low.y, part.mean.y - reach.y)};
    high = {std::max(high.x, part.mean.x + reach.x), std::max(high.y, part.mean.y + reach.y)};
  }
  Cloud grid;
  grid.reserve(kGridSide * kGridSide);
  for (int row = 0; row < kGridSide; ++row)
    for (int column = 0; column < kGridSide; ++column)
      grid.push_back({std::lerp(low.x, high.x, column / (kGridSide - 1.0)),
                      std::lerp(low.y, high.y, row / (kGridSide - 1.0))});
  return grid;
}

/// The density above which `share` of the mass lies.
double levelHolding(const std::vector<double>& density, double share) {
  const double wanted = share * std::accumulate(density.begin(), density.end(), 0.0);
  double low = 0, high = std::ranges::max(density);
  for (int halving = 0; halving < 16; ++halving) {
    const double level = (low + high) / 2;
    double above = 0;
    for (const double value : density) above += value > level ? value : 0;
    (above > wanted ? low : high) = level;
  }
  return high;
}

}  // namespace

// Marching squares. Edges are cut where the logarithm, which is smoother, crosses the level.
std::vector<Segment> contoursOf(const Mixture& law, std::span<const double> shares) {
  constexpr double kTiny = 1e-14;
  const Cloud grid = gridOver(law);
  const std::vector<double> density = law.density(grid);
  std::vector<Segment> segments;
  for (const double share : shares) {
    const double level = levelHolding(density, share);
    for (int cell = 0; cell < kGridSide * (kGridSide - 1); ++cell) {
      if ((cell + 1) % kGridSide == 0) continue;
      const std::array corners{cell, cell + 1, cell + 1 + kGridSide, cell + kGridSide};
      Segment segment;
      int cuts = 0;
      for (int edge = 0; edge < 4; ++edge) {
        const int from = corners[edge], to = corners[(edge + 1) % 4];
        if ((density[from] > level) == (density[to] > level)) continue;
        const double start = density[from] + kTiny;
        const double along = std::log(level / start) / std::log((density[to] + kTiny) / start);
        segment[cuts % 2] = grid[from] + (grid[to] - grid[from]) * along;
        if (++cuts % 2 == 0) segments.push_back(segment);
      }
    }
  }
  return segments;
}

}  // namespace dcts::plane
