#include "engine/checks/run_checks.h"

#include <c10/util/tempfile.h>

#include <future>

#include "engine/checks/model_checks.h"
#include "engine/formats/safetensors.h"
#include "engine/worker.h"

namespace dcts {
namespace {

constexpr double kRunTolerance = 0.01;

struct Transcript {
  std::vector<Frame> frames;
  Result result;
};

double imageError(const Image& image, const Image& reference) {
  return relativeError(toTensor(image), toTensor(reference));
}

/// Starts a long run, stops it at its second frame, and then runs `job`. Counts the long run's frames.
Transcript runOnWorker(Device device, const PriorSource& prior, const Job& job, int& framesOfStoppedRun) {
  Transcript transcript;
  std::promise<void> finished;
  Worker worker(device, Precision::Auto, [&](int run, Worker::Event event) {
    if (auto* frame = std::get_if<Frame>(&event)) {
      if (run > 1) return transcript.frames.push_back(std::move(*frame));
      if (++framesOfStoppedRun != 2) return;
      worker.stop();
      worker.start({prior, job});
    } else if (auto* result = std::get_if<Result>(&event)) {
      transcript.result = std::move(*result);
      finished.set_value();
    } else if (auto* failure = std::get_if<Worker::Failure>(&event)) {
      finished.set_exception(std::make_exception_ptr(Error(failure->message)));
    }
  });
  worker.start({prior, exampleJob(job.measurement->op.task, 1000, 1)});
  finished.get_future().get();
  return transcript;
}

double worstFrameError(const std::vector<Frame>& frames, const std::vector<Frame>& expected) {
  if (frames.size() != expected.size()) return INFINITY;
  double worst = 0;
  for (size_t i = 1; i < frames.size(); ++i)
    worst = std::max({worst, imageError(toImage(frames[i].state), toImage(expected[i].state)),
                      imageError(toImage(frames[i].estimate), toImage(expected[i].estimate)),
                      std::abs(*frames[i].residual / *expected[i].residual - 1),
                      std::abs(*frames[i].psnr / *expected[i].psnr - 1)});
  return worst;
}

}  // namespace

Job exampleJob(Task task, int outerSteps, int seed) {
  const Tensor blobs = SeededInputs(at::kCPU)({1, 3, 12, 12}).tanh() * 0.8;
  const Image z = toImage(at::upsample_bilinear2d(blobs, {kFaceSide, kFaceSide}, false)[0]);
  return {std::make_shared<Measurement>(degrade(z, exampleOperator(task), 0.05, seed)),
          {.outerSteps = outerSteps, .sigmaMax = 1, .seed = seed}};
}

std::vector<Check> checkRuns(Device device, const std::filesystem::path& file) {
  Engine reference({Device::Cpu, Precision::Float32});
  reference.loadPrior({file});
  const Job job = exampleJob(Task::Deblur, 5, 2);
  Transcript expected;
  expected.result =
      reference.restore({&job, 1}, {[&](Frame frame) { expected.frames.push_back(std::move(frame)); }})[0];

  int stoppedFrames = 0;
  const Transcript run = runOnWorker(device, {file}, job, stoppedFrames);
  std::vector<Check> checks{
      {"worker: frames after a stop", double(std::abs(stoppedFrames - 2)), 0},
      {"worker: frames", worstFrameError(run.frames, expected.frames), kRunTolerance},
      {"worker: result", imageError(run.result.image, expected.result.image), kRunTolerance}};

  int fallbacks = 0;
  Engine engine({device, Precision::Auto, [&](const std::string&) { ++fallbacks; }});
  engine.loadPrior({file});
  for (const TaskInfo& info : tasks()) {
    // Phase retrieval magnifies rounding from step to step, so it gets few.
    const int steps = info.task == Task::Phase ? 1 : 3;
    const std::array jobs{exampleJob(info.task, steps, 3), exampleJob(info.task, steps, 4)};
    const auto results = engine.restore(jobs);
    const Result single = reference.restore({&jobs[1], 1})[0];
    // Random weights have no taste in turns, so for phase the fit is compared, which no turn changes.
    const double error = info.task == Task::Phase ? std::abs(results[1].residual / single.residual - 1)
                                                  : imageError(results[1].image, single.image);
    checks.push_back({text(info.key, " in a batch"), error, kRunTolerance});
    checks.push_back(
        {text(info.key, " repeated"), imageError(engine.restore(jobs)[1].image, results[1].image), 0});
  }
  const c10::TempFile network = c10::make_tempfile("dcts-check-");
  writeSafetensors(network.name, makeRandomConditionalNetwork());
  const OperatorSpec blind{.task = Task::Photo,
                           .blind = BlindSpec{{.file = network.name, .conditional = true}, kFaceSide, 0.5}};
  const Job photo{std::make_shared<Measurement>(blind, 0.05, job.measurement->y),
                  {.outerSteps = 3, .sigmaMax = 20, .solver = Solver::Tuned}};
  checks.push_back(
      {"learned moment in a batch",
       imageError(engine.restore(std::array{photo, photo})[1].image, reference.restore({&photo, 1})[0].image),
       kRunTolerance});
  checks.push_back({"falls back to slower ops", double(fallbacks), 0});
  return checks;
}

}  // namespace dcts
