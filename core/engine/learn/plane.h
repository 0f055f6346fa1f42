#pragma once

// The samplers on particles in two dimensions, where the right answer is known. No LibTorch types.
// Safe on any thread.

#include <array>

#include "base/settings.h"
#include "engine/learn/contours.h"

namespace dcts::plane {

/// One Gaussian of the prior, as a person holds it.
struct Blob {
  static constexpr double kLeastSpread = 0.05, kMostSpread = 2, kLeastWeight = 0.1, kMostWeight = 10;

  Point centre;
  double angle = 0;
  double along = 0.4;  ///< the standard deviation in the direction of `angle`
  double across = 0.4;
  double weight = 1;

  bool operator==(const Blob&) const = default;
};

/// y = a·z + σ_y·n, for a unit vector a. Without noise, z would lie on a line.
struct Reading {
  static constexpr double kLeastNoise = 0.02, kMostNoise = 3;

  Point through;  ///< a point of that line
  double angle;   ///< of the line
  double noise;   ///< σ_y

  Point direction() const { return Point::heading(angle).turned(); }
  double value() const { return direction().dot(through); }
  bool operator==(const Reading&) const = default;
};

/// The samplers that the plane runs: those built on m_y.
inline constexpr std::array kPlaneSamplers{Sampler::Dcts, Sampler::Refresh, Sampler::Ddim};

struct Scene {
  static constexpr int kMostBlobs = 6, kMostOuterSteps = 40;
  static constexpr double kLeastSigma = 0.05, kMostSigma = 10, kFurthest = 20;

  std::vector<Blob> blobs{
      {{-1.75, 0.75}, 1.0, 0.55, 0.3}, {{1.7, 1.5}, -0.5, 0.55, 0.3}, {{0.7, -1.9}, 0.25, 0.65, 0.3}};
  Reading reading{{0, 1.15}, 0.2, 0.35};
  bool exactMoment = false;  ///< E[z | x̃, y] in place of (9) and (10)
  Settings settings{.outerSteps = 10, .innerSteps = 8, .sigmaMax = 5};
  /// From noise to the posterior, by the settings' schedule. Otherwise one transition, from `x`.
  bool wholeRun = false;
  Point x{-0.3, -0.5};
  double sigmaT = 2.5;
  double sigmaNext = 0.25;
  int particles = 2000;

  /// Whether this setting has a bearing on it.
  bool reads(const Option& option) const;
  Mixture prior() const;
  /// p(z | y)
  Mixture posterior() const;
  /// The refresh kernel (4) at x, or for a whole run the posterior.
  Mixture target() const;
  bool operator==(const Scene&) const = default;
};

/// Throws UsageError for anything out of the ranges above.
void validate(const Scene& scene);

/// Where the particles are before the first step and after each: inner steps of a transition, or outer steps
/// of a whole run.
std::vector<Cloud> flowOf(const Scene& scene);

/// All that is drawn of a scene.
struct Outcome {
  struct Run {
    std::vector<Cloud> stops;
    double varianceKept = 0;  ///< of the last stop, as a share of the target's
  };

  explicit Outcome(const Scene& given);

  Scene scene;
  Run chosen;
  Run refresh;                  ///< point refresh, to compare with
  std::vector<Segment> target;  ///< the contours that hold a half and 95% of it
};

/// The distance of the last stop from the target, against M.
struct Distances {
  explicit Distances(Scene scene);

  std::vector<int> innerSteps;  ///< the powers of two, and the scene's own M
  std::vector<double> dcts;     ///< the first is point refresh
  std::vector<double> ddim;
  double floor = 0;  ///< what as many exact samples score
};

}  // namespace dcts::plane
