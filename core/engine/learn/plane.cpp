#include "engine/learn/plane.h"

#include <set>

#include "base/error.h"
#include "engine/learn/distance.h"
#include "engine/sampler/dcts.h"
#include "engine/sampler/ddim.h"

namespace dcts::plane {
namespace {

// The particles are one sample of shape [N, 2].

Cloud cloudOf(const Tensor& field) {
  const auto* values = field.const_data_ptr<float>();
  Cloud cloud(field.size(1));
  for (size_t i = 0; i < cloud.size(); ++i) cloud[i] = {values[2 * i], values[2 * i + 1]};
  return cloud;
}

Tensor fieldOf(const Cloud& cloud) {
  Tensor field = at::empty({1, std::ssize(cloud), 2});
  auto* values = field.data_ptr<float>();
  for (const Point point : cloud) {
    *values++ = float(point.x);
    *values++ = float(point.y);
  }
  return field;
}

Stepper::Moment momentOf(const Scene& scene) {
  // Given y the prior is a mixture again, and its denoiser is the exact moment.
  return [&scene, law = scene.exactMoment ? scene.posterior() : scene.prior()](
             const Tensor& xTilde, const Tensor& sigma, const Tensor& trust) {
    Cloud means = cloudOf(xTilde);
    law.denoise(means, sigma.item<double>());  // (8)
    if (!scene.exactMoment) {
      const Point a = scene.reading.direction();
      const double c = trust.item<double>(), y = scene.reading.value();
      const double gain = c / (c + scene.reading.noise * scene.reading.noise);
      for (Point& m : means) m = m + a * (gain * (y - a.dot(m)));  // (10)
    }
    return fieldOf(means);
  };
}

Outcome::Run runOf(const Scene& scene) {
  std::vector<Cloud> stops = flowOf(scene);
  const double kept = varianceOf(stops.back()) / scene.target().variance();
  return {std::move(stops), kept};
}

}  // namespace

bool Scene::reads(const Option& option) const {
  const bool ofSchedule =
      option.key == "outer-steps" || option.key == "sigma-max" || option.key == "sigma-min";
  return option.appliesTo(settings.sampler) && option.key != "runs" && (wholeRun || !ofSchedule) &&
         !(exactMoment && option.key == "kappa");
}

Mixture Scene::prior() const {
  std::vector<Gaussian> parts;
  for (const Blob& blob : blobs) {
    const Point axis = Point::heading(blob.angle);
    parts.push_back({blob.weight, blob.centre,
                     Covariance::outer(axis * blob.along) + Covariance::outer(axis.turned() * blob.across)});
  }
  return Mixture(std::move(parts));
}

Mixture Scene::posterior() const {
  return prior().givenReading(reading.direction(), reading.value(), reading.noise);
}

Mixture Scene::target() const {
  return wholeRun ? posterior() : posterior().givenNoisy(x, sigmaT).noised(sigmaNext);
}

void validate(const Scene& scene) {
  const auto require = [](std::string_view what, double value, double least, double most) {
    if (!(value >= least && value <= most))
      throw UsageError(
          text("On the plane, ", what, " must lie between ", least, " and ", most, ", not ", value, "."));
  };
  const auto requireNear = [&](Point point) {
    for (const double value : {point.x, point.y})
      require("a coordinate", value, -Scene::kFurthest, Scene::kFurthest);
  };
  if (std::ranges::count(kPlaneSamplers, scene.settings.sampler) == 0)
    throw UsageError("The plane runs dcts, refresh and ddim.");
  dcts::validate(scene.settings);
  require("outer-steps", scene.settings.outerSteps, 1, Scene::kMostOuterSteps);
  require("the number of Gaussians", double(scene.blobs.size()), 1, Scene::kMostBlobs);
  for (const Blob& blob : scene.blobs) {
    requireNear(blob.centre);
    require("a weight", blob.weight, Blob::kLeastWeight, Blob::kMostWeight);
    for (const double spread : {blob.along, blob.across})
      require("a spread", spread, Blob::kLeastSpread, Blob::kMostSpread);
  }
  requireNear(scene.reading.through);
  requireNear(scene.x);
  require("the noise", scene.reading.noise, Reading::kLeastNoise, Reading::kMostNoise);
  require("σ_t", scene.sigmaT, Scene::kLeastSigma, Scene::kMostSigma);
  require("σ_t'", scene.sigmaNext, Scene::kLeastSigma, scene.sigmaT);
}

std::vector<Cloud> flowOf(const Scene& scene) {
  Settings settings = scene.settings;
  if (!scene.wholeRun) {  // the first step of a schedule with these two levels
    settings.outerSteps = 2;
    settings.sigmaMax = scene.sigmaT;
    settings.sigmaMin = scene.sigmaNext;
  }
  const c10::InferenceMode noGradients;
  const Backend backend = plainBackend(at::kCPU);
  const std::array<int64_t, 3> shape{1, scene.particles, 2};
  const auto follow = [&](Stepper& sampler, const Tensor& moving) {
    sampler.start({settings}, [&](int, int draw, const Tensor& field) {
      if (draw == 0 && !scene.wholeRun)  // every particle has the same x_t
        field.copy_(fieldOf({scene.x * (1 / scene.sigmaT)})[0]);
      else
        backend.signal->fillNoise(field, {Purpose::Sampler, uint32_t(settings.seed), uint32_t(draw)});
    });
    const int inner = stepsPerLevel(settings);
    std::vector<Cloud> stops{cloudOf(scene.wholeRun ? sampler.x() : moving)};
    while (scene.wholeRun ? !sampler.done() : sampler.stepsTaken() < inner) {
      sampler.step();
      if (sampler.stepsTaken() % inner == 0)
        stops.push_back(cloudOf(sampler.x()));
      else if (!scene.wholeRun)
        stops.push_back(cloudOf(moving));
    }
    return stops;
  };
  if (settings.sampler == Sampler::Ddim) {
    Ddim sampler(backend, shape, momentOf(scene));
    return follow(sampler, sampler.x());
  }
  Dcts sampler(backend, shape, momentOf(scene));
  return follow(sampler, sampler.flow().r);
}

Outcome::Outcome(const Scene& given)
    : scene(given), chosen(runOf(given)), target(contoursOf(given.target(), std::array{0.5, 0.95})) {
  Scene refreshed = given;
  refreshed.settings.sampler = Sampler::Refresh;
  refresh = runOf(refreshed);
}

Distances::Distances(Scene scene) {
  const Mixture law = scene.target();
  const DistanceFrom distance(law);
  for (const int inner : std::set{1, 2, 4, 8, 16, 32, scene.settings.innerSteps}) {
    innerSteps.push_back(scene.settings.innerSteps = inner);
    scene.settings.sampler = Sampler::Dcts;
    dcts.push_back(distance(flowOf(scene).back()));
    scene.settings.sampler = Sampler::Ddim;
    ddim.push_back(distance(flowOf(scene).back()));
  }
  constexpr int kDraws = 6;
  for (int draw = 0; draw < kDraws; ++draw) floor += distance(law.sample(scene.particles, draw)) / kDraws;
}

}  // namespace dcts::plane
