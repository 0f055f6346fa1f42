#pragma once

// Restores one face of a photo, in up to two passes of the sampler:
//   1. with the prior, for what the user specifies: a degradation, scratches or colorization;
//   2. with the conditional network, for the unknown degradation.

#include "engine/engine.h"
#include "jobs/photo/photo.h"
#include "jobs/result_file.h"
#include "jobs/sampling_choice.h"

namespace dcts {

/// All that decides a face's result, besides the photo.
struct FaceRequest {
  PhotoFace face;
  PhotoOptions options = {};
  SamplingChoice sampling = {};  ///< its overrides apply to the first pass that runs
  Prior prior = findPrior();
};

struct FaceResult {
  RestoredFace restored;
  std::optional<Recipe> recipe = {};                      ///< of the first pass, if the sampler ran
  std::shared_ptr<const std::vector<Frame>> frames = {};  ///< for a caller that records the observer's frames
};

/// The conditional network that `options` names, or else the bundled one.
Prior findNetwork(const PhotoOptions& options);
/// Whether the second pass runs. It does not with another prior, the paper's solver, DAPS or DPS.
bool usesLearnedMoment(const SamplingChoice& sampling, const Prior& prior);

struct FacePasses {
  std::optional<Settings> prior;
  std::optional<Settings> learned;

  const Settings& getFirst() const { return prior ? *prior : learned.value(); }
};

/// The settings of the passes that `request` runs, if the prior's pass has the noise level σ_y = `noise`.
/// Throws UsageError for overrides that contradict each other.
FacePasses planFacePasses(const FaceRequest& request, double noise);

/// Loads the networks that it needs. The observer receives the frames of the last pass. Throws Error and
/// Stopped.
FaceResult restoreFace(Engine& engine, const QImage& photo, const FaceRequest& request,
                       const Observer& observer = {});

}  // namespace dcts
