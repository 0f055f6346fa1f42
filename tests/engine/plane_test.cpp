#include "engine/learn/plane.h"

#include <gtest/gtest.h>

#include <numbers>
#include <random>

#include "base/error.h"
#include "engine/learn/distance.h"

namespace dcts::plane {
namespace {

/// The prior N(0, 0.25·I), with a measurement too noisy to matter.
Scene oneGaussian() {
  Scene scene;
  scene.blobs = {{{0, 0}, 0, 0.5, 0.5}};
  scene.reading.noise = 1e4;
  scene.exactMoment = true;
  scene.x = {0.7, 0.7};
  scene.sigmaT = 1;
  scene.sigmaNext = 0.8;
  scene.particles = 20000;
  return scene;
}

Scene randomScene(unsigned seed) {
  std::mt19937 random(seed);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  Scene scene;
  for (Blob& blob : scene.blobs)
    blob = {{between(-2, 2), between(-2, 2)},
            between(0, 3),
            between(0.3, 0.8),
            between(0.3, 0.8),
            between(0.5, 2)};
  scene.reading = {{between(-1, 1), between(-1, 1)}, between(0, 3), between(0.3, 1)};
  scene.x = {between(-1, 1), between(-1, 1)};
  scene.sigmaT = between(1, 2.5);
  scene.sigmaNext = between(0.2, 0.5);
  scene.exactMoment = true;
  return scene;
}

Point meanOf(const Cloud& cloud) {
  Point sum;
  for (const Point point : cloud) sum = sum + point;
  return sum * (1 / double(cloud.size()));
}

/// Bayes' rule summed over a grid, from the scene's own numbers: the mean and variance of z given x.
std::pair<Point, double> bySumming(const Scene& scene, Point x, double sigma, bool measured) {
  const auto bell = [](double distance, double spread) {
    return std::exp(-std::pow(distance / spread, 2) / 2);
  };
  const Point normal{-std::sin(scene.reading.angle), std::cos(scene.reading.angle)};
  double mass = 0, squares = 0;
  Point sum;
  for (int i = 0; i < 120 * 120; ++i) {
    const std::div_t cell = std::div(i, 120);
    const Point z{cell.rem * 0.1 - 6, cell.quot * 0.1 - 6};
    double weight = 0;
    for (const Blob& blob : scene.blobs) {
      const Point d = z - blob.centre, axis = Point::heading(blob.angle);
      weight += blob.weight * bell(d.dot(axis), blob.along) * bell(d.dot(axis.turned()), blob.across) /
                (blob.along * blob.across);
    }
    weight *= bell((z - x).length(), sigma);
    if (measured) weight *= bell(normal.dot(z - scene.reading.through), scene.reading.noise);
    mass += weight;
    sum = sum + z * weight;
    squares += z.dot(z) * weight;
  }
  const Point mean = sum * (1 / mass);
  return {mean, squares / mass - mean.dot(mean)};
}

TEST(Plane, DenoiserAndRefreshKernelAgreeWithBayesRuleOnAGrid) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    const Scene scene = randomScene(seed);
    for (const bool measured : {false, true}) {
      Cloud point{scene.x};
      (measured ? scene.posterior() : scene.prior()).denoise(point, scene.sigmaT);
      EXPECT_LT((point[0] - bySumming(scene, scene.x, scene.sigmaT, measured).first).length(), 1e-5);
    }
    const auto [mean, variance] = bySumming(scene, scene.x, scene.sigmaT, true);
    EXPECT_LT((scene.target().mean() - mean).length(), 1e-5);
    EXPECT_NEAR(scene.target().variance(), variance + 2 * scene.sigmaNext * scene.sigmaNext, 1e-5);
  }
}

TEST(Plane, AGaussiansVarianceGrowsWithMAsTheRecursionSays) {
  Scene scene = oneGaussian();
  for (const auto& [inner, variance] : {std::pair{1, 0.64}, {2, 0.73}, {8, 0.81}, {128, 0.84}}) {
    scene.settings.innerSteps = inner;
    const Cloud end = flowOf(scene).back();
    EXPECT_NEAR(varianceOf(end) / 2, variance, 0.015) << inner;
    EXPECT_LT((meanOf(end) - Point{0.14, 0.14}).length(), 0.02) << inner;
  }
  EXPECT_NEAR(scene.target().variance() / 2, 0.84, 1e-6);
}

TEST(Plane, ParticlesConvergeToTheRefreshKernelAsMGrows) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    const Distances distances(randomScene(seed));
    ASSERT_EQ(distances.innerSteps, (std::vector{1, 2, 4, 8, 16, 32}));
    for (const int i : {1, 2, 3}) EXPECT_LT(distances.dcts[i], distances.dcts[i - 1]) << seed;
    EXPECT_LT(distances.dcts.back(), distances.floor + distances.dcts.front() / 15) << seed;
  }
  Scene scene;
  scene.exactMoment = true;
  scene.settings.innerSteps = 256;
  const Distances distances(scene);
  EXPECT_LT(distances.dcts.back(), 2 * distances.floor);
}

TEST(Plane, PointRefreshKeepsOnlyTheFreshNoise) {
  Scene scene;
  scene.exactMoment = true;
  const Outcome outcome(scene);
  const Cloud& end = outcome.refresh.stops.back();
  EXPECT_NEAR(varianceOf(end) / (2 * scene.sigmaNext * scene.sigmaNext), 1, 0.06);
  EXPECT_LT((meanOf(end) - bySumming(scene, scene.x, scene.sigmaT, true).first).length(), 0.02);
  EXPECT_LT(outcome.refresh.varianceKept, 0.1);
  EXPECT_GT(outcome.chosen.varianceKept, 0.8);
  scene.settings.innerSteps = 1;
  EXPECT_TRUE(flowOf(scene).back() == end);
}

TEST(Plane, TheApproximationIsExactWhereCIsTheTrueVariance) {
  Scene scene = oneGaussian();
  scene.particles = 100;
  scene.reading = {{0.4, -0.3}, 0.7, 0.2};
  scene.settings.innerSteps = 1;
  const Cloud exact = flowOf(scene).back();
  scene.exactMoment = false;
  scene.settings.kappa = 0.25 / (0.25 + 1);  // Var(z | x_t) / σ_t²
  EXPECT_LT((flowOf(scene).back()[7] - exact[7]).length(), 1e-5);
  scene.settings.kappa = 1;
  EXPECT_GT((flowOf(scene).back()[7] - exact[7]).length(), 0.05);
}

TEST(Plane, DdimEndsWhereItsOwnLawsSay) {
  Scene scene = oneGaussian();
  scene.settings.sampler = Sampler::Ddim;
  scene.settings.innerSteps = 64;
  const double shrink = (0.25 + 0.64) / (0.25 + 1);
  const Cloud ode = flowOf(scene).back();
  EXPECT_NEAR(ode[0].x, 0.7 * std::sqrt(shrink), 1e-3);
  EXPECT_LT(varianceOf(ode), 1e-10);
  scene.settings.eta = 1;  // the reverse diffusion's kernel
  const Cloud ancestral = flowOf(scene).back();
  EXPECT_NEAR(meanOf(ancestral).x, 0.7 * shrink, 0.01);
  EXPECT_NEAR(varianceOf(ancestral) / 2, shrink * (1 - 0.64), 0.01);
}

TEST(Plane, ScenesOutOfRangeAreRefused) {
  EXPECT_NO_THROW(validate(Scene()));
  EXPECT_THROW(validate(Scene{.blobs = {}}), UsageError);
  EXPECT_THROW(validate(Scene{.settings = {.outerSteps = 5, .sampler = Sampler::Dps}}), UsageError);
  EXPECT_THROW(validate(Scene{.sigmaT = 1, .sigmaNext = 2}), UsageError);
}

TEST(Plane, AWholeRunEndsAtThePosterior) {
  Scene scene;
  scene.wholeRun = scene.exactMoment = true;
  scene.settings.innerSteps = 32;
  scene.settings.sigmaMax = 20;
  const std::vector<Cloud> stops = flowOf(scene);
  ASSERT_EQ(stops.size(), 11);
  EXPECT_NEAR(varianceOf(stops[0]) / 800, 1, 0.06);
  EXPECT_LT(DistanceFrom(scene.posterior())(stops.back()), 0.07);
}

TEST(Plane, TheDistanceOfAShiftedSampleIsItsMeanShadow) {
  const Mixture law = Scene().prior();
  for (const double shift : {1.0, 50.0}) {
    Cloud cloud = law.sample(20000, 1);
    for (Point& point : cloud) point.x += shift;
    EXPECT_NEAR(DistanceFrom(law)(cloud) / shift, 2 / std::numbers::pi, 0.02);
  }
}

TEST(Plane, AGaussiansContoursAreTheCirclesThatHoldTheirShare) {
  for (const double share : {0.5, 0.95}) {
    const std::vector<Segment> contour = contoursOf(oneGaussian().prior(), std::array{share});
    const double radius = 0.5 * std::sqrt(-2 * std::log(1 - share));
    double length = 0;
    for (const auto& [from, to] : contour) {
      EXPECT_NEAR(from.length(), radius, 0.01);
      length += (to - from).length();
    }
    EXPECT_NEAR(length, 2 * std::numbers::pi * radius, 0.06);
  }
}

TEST(Plane, FarAndThinScenesStayFinite) {
  Scene scene;
  for (Blob& blob : scene.blobs) blob.across = Blob::kLeastSpread;
  scene.reading = {{5, -4}, 0.3, 0.02};
  scene.x = {-5, 4};
  scene.sigmaT = scene.sigmaNext = 0.05;
  for (const bool exact : {false, true}) {
    scene.exactMoment = exact;
    EXPECT_TRUE(std::isfinite(Outcome(scene).chosen.varianceKept));
    for (const double distance : Distances(scene).dcts) EXPECT_TRUE(std::isfinite(distance));
  }
}

}  // namespace
}  // namespace dcts::plane
