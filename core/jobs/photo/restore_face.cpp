#include "jobs/photo/restore_face.h"

#include <algorithm>

#include "base/bundled.h"
#include "base/error.h"
#include "jobs/photo/pixel_formats.h"
#include "photo/face_canvas.h"

namespace dcts {
namespace {

FaceColour faceColourOf(const PhotoOptions& options) {
  if (!options.colour.monochrome()) return FaceColour::Restored;
  return options.colorize ? FaceColour::Added : FaceColour::Kept;
}

Settings getPriorPreset(const FaceRequest& request, double noise) {
  const std::string_view name = request.sampling.presetName.value_or(kPresets.front());
  Settings settings = preset(name, Task::Photo, noise, request.sampling.sampler.value_or(Sampler::Dcts));
  if (settings.solver == Solver::Paper) return settings;
  if (faceColourOf(request.options) == FaceColour::Added) {
    settings.sigmaMax = 40;                      // the high levels decide the colours
    settings.runs = std::max(settings.runs, 3);  // one alone is blotchy
  }
  if (!request.face.scratches.empty())  // and what a wide scratch hid
    settings.sigmaMax = std::max(settings.sigmaMax, preset(name, taskNamed("inpaint"), 0).sigmaMax);
  return settings;
}

/// One call, in every preset: a second lowers the PSNR of validation faces by 0.5 dB.
Settings getLearnedPreset(const SamplingChoice& sampling) {
  const auto sigmaMax = sampling.overrides.find("sigma-max");  // sigmaMin must not exceed it
  return {.outerSteps = 1,
          .innerSteps = 1,
          .sigmaMax = 20,
          .sigmaMin = sigmaMax != sampling.overrides.end() ? std::min(sigmaMax->second, 2.0) : 2,
          .solver = Solver::Tuned,
          .sampler = sampling.sampler.value_or(Sampler::Dcts)};
}

/// Mirrors and circularly shifts a square image as `seed` selects, or undoes that. The network's guesses
/// depend on the view, so each seed gives a candidate of the same quality. Seed 0 is the identity.
Image applySeedView(const Image& image, int seed, bool inverse) {
  const int size = image.width, shiftX = seed / 2 % 4, shiftY = seed / 8 % 4;
  Image result = image;
  for (int c = 0; c < image.channels; ++c)
    for (int y = 0; y < size; ++y)
      for (int x = 0; x < size; ++x) {
        const int row = (y + shiftY) % size, column = ((seed % 2 == 1 ? size - 1 - x : x) + shiftX) % size;
        if (inverse)
          result.at(c, y, x) = image.at(c, row, column);
        else
          result.at(c, row, column) = image.at(c, y, x);
      }
  return result;
}

/// The share of the face's features that lies outside the photo.
double shareOutside(const QImage& photo, const FaceFrame& frame) {
  constexpr int kReach = 4;
  int outside = 0;
  for (int row = -kReach; row <= kReach; ++row)
    for (int column = -kReach; column <= kReach; ++column) {
      const Spot spot = frame.at(0.5 * column / kReach, 0.1 + 0.6 * row / kReach);
      outside += QRectF(photo.rect()).contains(spot.x, spot.y) ? 0 : 1;
    }
  return outside / std::pow(2 * kReach + 1, 2);
}

/// Each cause reaches kDoubtful where the user should look.
void addUncertainty(RestoredFace& restored, const QImage& photo, double normalizedResidual,
                    double unexplainedFraction) {
  constexpr double kMaxUnexplained = 0.3, kMaxResidual = 2, kMaxOutside = 0.15;
  const PhotoFace& face = restored.face;
  const std::array<std::pair<double, const char*>, 4> causes{
      {{1 - face.confidence, "This may not be a face, or it is turned too far to the side."},
       {kDoubtful * unexplainedFraction / kMaxUnexplained,
        "The photo holds so little of this face that much of it is a guess."},
       {kDoubtful * normalizedResidual / kMaxResidual,
        "The result strays from the photo. Check the blur and the noise."},
       {kDoubtful * shareOutside(photo, frameOf(face.points)) / kMaxOutside,
        "The photo's edge cuts this face."}}};
  const auto [uncertainty, reason] = std::ranges::max(causes, {}, &std::pair<double, const char*>::first);
  restored.doubt = std::min(uncertainty, 1.0);
  if (uncertainty >= kDoubtful) restored.reason = reason;
}

bool hasSpecifiedEdits(const FaceRequest& request) {
  return request.face.degradation.isSpecified() || !request.face.scratches.empty() ||
         faceColourOf(request.options) == FaceColour::Added;
}

}  // namespace

Prior findNetwork(const PhotoOptions& options) {
  const std::filesystem::path file =
      options.network.empty() ? bundled("priors/blind-faces.safetensors") : options.network;
  return {file.stem().string(), {.file = file, .conditional = true}, options.network.empty()};
}

bool usesLearnedMoment(const SamplingChoice& sampling, const Prior& prior) {
  const Solver presetSolver = preset(sampling.presetName.value_or(kPresets.front()), Task::Photo, 0).solver;
  return prior.catalogued && prior.name == kBundledPrior &&
         sampling.solver.value_or(presetSolver) == Solver::Tuned &&
         hasSolver(sampling.sampler.value_or(Sampler::Dcts));
}

FacePasses planFacePasses(const FaceRequest& request, double noise) {
  FacePasses passes;
  if (usesLearnedMoment(request.sampling, request.prior)) passes.learned = getLearnedPreset(request.sampling);
  if (!passes.learned || hasSpecifiedEdits(request))
    passes.prior = request.sampling.appliedTo(getPriorPreset(request, noise));
  else
    passes.learned = request.sampling.appliedTo(*passes.learned);
  for (std::optional<Settings>* pass : {&passes.prior, &passes.learned})
    if (*pass) (*pass)->seed = request.face.seed;
  return passes;
}

FaceResult restoreFace(Engine& engine, const QImage& photo, const FaceRequest& request,
                       const Observer& observer) {
  const PhotoFace& face = request.face;
  FaceResult result{{face, face.selected ? FaceOutcome::Clean : FaceOutcome::Unticked}};
  if (!face.selected) return result;
  const QImage pixels = plainPixels(photo);
  FaceCanvas canvas(viewOf(pixels), face, faceColourOf(request.options));
  FacePasses passes = planFacePasses(request, 0);
  if (!passes.learned && !hasSpecifiedEdits(request) && canvas.getNoiseConfidence() == 0) return result;

  RestoredFace& restored = result.restored;
  const auto runPass = [&](const Measurement& measurement, const Settings& settings, const Prior& network) {
    const auto countCalls = [](const std::optional<Settings>& pass) {
      return pass ? denoiserCalls(*pass, Task::Photo) : 0;
    };
    Observer passObserver = observer;
    if (passes.learned && !measurement.op.blind) passObserver.frame = {};
    if (observer.progress)
      passObserver.progress = [&](int done, int /*total*/) {
        observer.progress(restored.denoiserCalls + done,
                          countCalls(passes.prior) + countCalls(passes.learned));
      };
    engine.loadPrior(network.source);
    Result sample =
        engine.restore(std::array{Job{std::make_shared<Measurement>(measurement), settings}}, passObserver)
            .at(0);
    restored.denoiserCalls += sample.denoiserCalls;
    restored.seconds += sample.seconds;
    if (!result.recipe) result.recipe = Recipe{{Task::Photo}, measurement.noise, settings, network};
    return std::move(sample.image);
  };

  double normalizedResidual = 0, unexplainedFraction = 0;
  if (passes.prior) {
    const Measurement measurement = canvas.measureFace();
    passes = planFacePasses(request, measurement.noise);
    const bool specified = face.degradation.isSpecified();
    const double amount = specified ? 1 : passes.learned ? 0 : canvas.getNoiseConfidence();
    const double residual =
        canvas.applyPriorSample(measurement, runPass(measurement, passes.getFirst(), request.prior), amount);
    if (specified) normalizedResidual = residual;
  }
  if (passes.learned) {
    const Prior network = findNetwork(request.options);
    const OperatorSpec blind{.task = Task::Photo,
                             .blind = BlindSpec{network.source, kCanvasSide, request.options.detail}};
    const Measurement measurement{blind, 0, applySeedView(canvas.getImage(), face.seed, false), {}};
    unexplainedFraction = canvas.applyLearnedSample(
        applySeedView(runPass(measurement, *passes.learned, network), face.seed, true));
  }
  restored.layer = canvas.buildLayer(observer.stop);
  if (restored.layer) {
    restored.outcome = FaceOutcome::Restored;
    addUncertainty(restored, photo, normalizedResidual, unexplainedFraction);
  }
  return result;
}

}  // namespace dcts
