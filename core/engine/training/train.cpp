#include <ATen/Context.h>

#include <format>

#include "base/stopwatch.h"
#include "engine/run/pacer.h"
#include "engine/training/training_state.h"

namespace dcts {
namespace {

void validateFaces(const TrainingRequest& request) {
  if (request.faces.size() < 2) throw Error("Training needs at least two faces.");
  for (const Picture& face : request.faces)
    if (const auto error =
            checkTrainingFaceSize(face.width, face.height, request.model == TrainingModel::Conditional))
      throw Error(*error);
}

bool runTraining(const TrainingRequest& request) {
  TrainingState state(request);
  TrainingState::Progress& progress = state.getProgress();
  const at::Device device = chooseDevice(request.device, request.notify);
  at::globalContext().setBenchmarkCuDNN(true);
  at::manual_seed(progress.stepCount);
  const std::unique_ptr<Trainer> trainer = state.createTrainer(device);
  if (progress.stepCount == 0) state.writeFiles(*trainer);  // fails early if the output is not writable

  const double totalSeconds = 60 * request.minutes,
               reportInterval = std::clamp(totalSeconds / 8, 30.0, 300.0);
  double nextReportTime = progress.seconds + reportInterval, meanStepSeconds = 0;
  const auto saveAndReport = [&] {
    state.writeFiles(*trainer);
    TrainingReport report = trainer->validate();
    report.minutes = progress.seconds / 60;
    report.imageCount = progress.imageCount;
    if (request.report) request.report(report);
  };
  Pacer pacer(trainer->getRuntime());
  while (progress.seconds < totalSeconds) {
    if (request.shouldStop && request.shouldStop()) {
      state.writeFiles(*trainer);
      return false;
    }
    const Stopwatch watch;
    trainer->queueStep(++progress.stepCount, progress.seconds / totalSeconds);
    pacer.stepQueued();
    // A step that stalls (a suspended process, cuDNN's autotuning) must not use up the schedule.
    const double stepSeconds = watch.seconds();
    progress.seconds += std::min(stepSeconds, std::max(3 * meanStepSeconds, 0.1));
    meanStepSeconds = std::lerp(meanStepSeconds, stepSeconds, 0.25);
    progress.imageCount += trainer->getBatchSize();
    if (request.progress)
      request.progress(std::min(progress.seconds / totalSeconds, 1.0), progress.imageCount);
    if (progress.seconds > nextReportTime && progress.seconds + reportInterval / 2 < totalSeconds) {
      const Stopwatch reportWatch;
      saveAndReport();
      // LPIPS is slow on a CPU. Reports add at most a tenth to the training time.
      nextReportTime = progress.seconds + std::max(reportInterval, 10 * reportWatch.seconds());
    }
  }
  saveAndReport();
  return true;
}

}  // namespace

std::optional<std::string> checkTrainingFaceSize(int width, int height, bool allowLargeFace) {
  if (width == height && (width == kFaceSide || (allowLargeFace && width == kLargeFaceSize))) return {};
  return std::format("A training face must be {0}×{0}, or {1}×{1} with --model conditional, got {2}×{3}.",
                     kFaceSide, kLargeFaceSize, width, height);
}

bool train(const TrainingRequest& request) try {
  validateFaces(request);
  return runTraining(request);
} catch (const c10::OutOfMemoryError&) {
  throw Error("There is too little memory for this batch size. Choose a smaller one with --batch.");
} catch (const c10::Error& error) {
  throw Error("Training failed: " + summarizeError(error));
}

}  // namespace dcts
