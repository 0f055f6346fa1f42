#include "engine/run/batch_run.h"

#include "base/stopwatch.h"
#include "engine/run/frame_feed.h"
#include "engine/run/pacer.h"
#include "engine/run/phase_checks.h"

namespace dcts {
namespace {

Tensor stackedMeasurements(std::span<const Job> jobs) {
  std::vector<Tensor> parts;
  for (const Job& job : jobs) parts.push_back(toTensor(job.measurement->y));
  return at::cat(parts);
}

}  // namespace

bool usesFeedback(Task task, const Settings& settings) {
  return task == Task::Phase && settings.solver == Solver::Tuned && hasSolver(settings.sampler);
}

bool batchable(const Job& a, const Job& b) {
  const Settings &one = a.settings, &other = b.settings;
  return one.sampler == other.sampler && one.solver == other.solver &&
         a.measurement->op == b.measurement->op && totalSteps(one) == totalSteps(other) &&
         (one.sampler == Sampler::Dcts || one.outerSteps == other.outerSteps);
}

BatchRun::BatchRun(const Backend& backend, const Denoiser& denoiser, std::span<const Job> jobs)
    : backend_(backend),
      denoiser_(denoiser),
      spec_(jobs[0].measurement->op),
      solver_(jobs[0].settings.solver),
      kind_(jobs[0].settings.sampler),
      op_(makeOperator(spec_, kFaceSide, *backend.signal)),
      moment_(denoiser, *op_, spec_, solver_) {
  const int size = spec_.blind ? spec_.blind->size : kFaceSide;
  denoiser.checkSize(size, size);
  sampler_ = makeStepper(kind_, backend, {std::ssize(jobs), 3, size, size},
                         {denoiser, *op_, std::ref(moment_), y_, spec_.task});
  if (averagesAll()) sampler_->pairNoise();
}

bool BatchRun::serves(std::span<const Job> jobs) const {
  return int64_t(jobs.size()) == sampler_->x().size(0) && jobs[0].settings.solver == solver_ &&
         jobs[0].settings.sampler == kind_ && jobs[0].measurement->op == spec_;
}

void BatchRun::start(std::span<const Job> jobs) {
  std::vector<Settings> settings;
  std::vector<float> noise;
  for (const Job& job : jobs) {
    settings.push_back(job.settings);
    noise.push_back(float(job.measurement->noise));
  }
  y_ = stackedMeasurements(jobs).to(backend_.device());
  moment_.begin(y_, at::tensor(noise).to(backend_.device()), settings);
  if (spec_.blind) sampler_->setInitialMean(y_);
  sampler_->start(std::move(settings));
}

int BatchRun::averagedSteps(const Settings& settings) const {
  const int steps = totalSteps(settings);
  // Magnitudes pin some patterns down only weakly, and those wander from step to step.
  if (usesFeedback(spec_.task, settings)) return steps / 6;
  return averagesAll() ? steps : 0;
}

Tensor BatchRun::sample(const Settings& settings, const std::function<void()>& afterStep) {
  const int steps = totalSteps(settings), averaged = averagedSteps(settings);
  const Tensor sum = averaged > 0 ? at::zeros_like(sampler_->x()) : Tensor();
  for (Pacer pacer(*backend_.runtime); !sampler_->done(); pacer.stepQueued()) {
    StopScope::throwIfStopped();
    sampler_->step();
    if (steps - sampler_->stepsTaken() < averaged) sum.add_(sampler_->estimate());
    afterStep();
  }
  return averaged > 0 ? sum / averaged : sampler_->x();
}

std::vector<Attempt> BatchRun::operator()(std::span<const Job> jobs, const Observer& observer) {
  Stopwatch watch;
  const Settings& shown = jobs[0].settings;
  const int batch = int(jobs.size()), calls = denoiserCalls(shown, spec_.task);
  const auto report = [&](int done) {
    if (observer.progress) watch.excluding([&] { observer.progress(batch * done, batch * calls); });
  };
  std::optional<FrameFeed> frames;
  if (observer.frame)
    frames.emplace(backend_, *op_, jobs[0],
                   [&](Frame frame) { watch.excluding([&] { observer.frame(std::move(frame)); }); });

  start(jobs);
  if (frames) {
    frames->push(0, sampler_->x().narrow(0, 0, 1), {});
    frames->deliver(false);
  }
  const Tensor images = sample(shown, [&] {
    const int taken = sampler_->stepsTaken();
    if (frames && taken % stepsPerLevel(shown) == 0 && !sampler_->done())
      frames->push(taken / stepsPerLevel(shown), sampler_->x().narrow(0, 0, 1),
                   sampler_->estimate().narrow(0, 0, 1));
    report(taken);
    if (frames) frames->deliver(false);
  });

  std::vector<double> doubts(batch);
  if (spec_.task == Task::Phase) {
    const Tensor misfits = y_ - op_->apply(images);
    for (int i = 0; i < batch; ++i) {
      doubts[i] = phaseDoubt(misfits[i], jobs[i].measurement->noise,
                             usesFeedback(spec_.task, shown) ? Solver::Tuned : Solver::Paper);
      images[i].copy_(settleTurn(images[i], denoiser_, backend_, jobs[i].settings.seed));
    }
  }
  const Tensor residuals = residualOf(*op_, y_, images).cpu();
  if (!residuals.isfinite().all().item<bool>()) throw NotFinite();
  const Tensor finished = images.cpu();
  const double seconds = watch.seconds() / batch;
  report(calls);
  if (frames) {
    frames->push(shown.outerSteps, images.narrow(0, 0, 1), images.narrow(0, 0, 1));
    frames->deliver(true);
  }

  std::vector<Attempt> attempts;
  for (int i = 0; i < batch; ++i) {
    Result result{toImage(finished[i]), residuals[i].item<double>(), {}, calls, seconds, doubts[i] > 1};
    if (const auto& truth = jobs[i].measurement->truth) result.psnr = psnr(result.image, *truth);
    attempts.push_back({std::move(result), doubts[i]});
  }
  return attempts;
}

}  // namespace dcts
