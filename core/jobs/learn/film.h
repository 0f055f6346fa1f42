#pragma once

// Animations and film strips for slides. The ending of the file's name chooses: .gif, .mp4, or a picture
// format for a strip. Each names its settings, and any departure from the paper. Saving needs a
// QGuiApplication and takes seconds, on any thread. Failures are thrown as Error.

#include "jobs/learn/plane_slide.h"
#include "jobs/learn/step_slide.h"
#include "jobs/result_file.h"

namespace dcts::learn {

/// Throws UsageError for an ending that saveFilm() does not know.
void requireFilmSuffix(const std::filesystem::path& file);

struct FaceFilm {
  Job job;
  Prior prior;
  std::optional<int> outer = {};  ///< the step whose inner flow is shown; without one, the whole run
  /// Whether an inner flow is animated with its equations, and not as three large pictures.
  bool opened = false;
  std::optional<StepPart> closeUp = {};
  std::vector<StepPointer> steps = {};

  /// The steps that it shows: of a long run, 60 that are evenly spaced. Throws UsageError if `outer` is
  /// outside the run.
  std::vector<int> stepsDue() const;
  /// Adds the steps that are still missing, from a trace of the same job.
  void shoot(Engine& engine, Trace& trace, const Trace::Progress& progress = {});
};

void saveFilm(const std::filesystem::path& file, const FaceFilm& film, bool dark);
/// Distances that the slide lacks are computed.
void saveFilm(const std::filesystem::path& file, PlaneSlide slide, bool dark);

/// What is printed under a film of the plane.
std::string describeDepartures(const plane::Scene& scene);

}  // namespace dcts::learn
