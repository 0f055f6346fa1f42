#include "ui/support/runner.h"

#include <print>

#include "ui/support/convert.h"

namespace dcts::ui {

Runner::Runner()
    : worker_(Device::Auto, Precision::Auto, [this](int run, Worker::Event event) {
        const auto shared = std::make_shared<Worker::Event>(std::move(event));
        QMetaObject::invokeMethod(this, [this, run, shared] { receive(run, *shared); }, Qt::QueuedConnection);
      }) {}

void Runner::usePrior(const Prior& prior) {
  Worker::Request request{prior.source};
  if (!prior.catalogued) request.vet = vetPrior;
  run_ = worker_.start(std::move(request));
  loading_ = prior;
  running_ = false;
  emit changed();
}

double Runner::secondsFor(const Settings& settings, Task task) const {
  const auto seen = secondsPerCall_.find({task, settings.solver, settings.sampler});
  return (seen != secondsPerCall_.end() ? seen->second : engine_.secondsPerCall) *
         denoiserCalls(settings, task);
}

void Runner::start(const Job& job) {
  if (!prior_) return;
  run_ = worker_.start({prior_->source, job});
  running_ = true;
  kind_ = {job.measurement->op.task, job.settings.solver, job.settings.sampler};
  long_ = secondsFor(job.settings, job.measurement->op.task) > kLongSeconds;
  emit changed();
}

void Runner::stop() {
  if (!running_) return;
  worker_.stop();
  run_ = -1;
  running_ = false;
  emit changed();
}

void Runner::learnSpeed(const Result& result) {
  constexpr int kEnoughCalls = 10;  // in a shorter run, setting up weighs too much
  if (result.denoiserCalls < kEnoughCalls) return;
  const double seconds = secondsPerCall_[kind_] = result.seconds / result.denoiserCalls;
  engine_.secondsPerCall = std::min(engine_.secondsPerCall, seconds);
}

void Runner::receive(int run, Worker::Event& event) {
  // A notice is about the engine, and comes only once: it outlives its run.
  if (const auto* notice = std::get_if<Worker::Notice>(&event)) {
    std::println(stderr, "{}", notice->message);
    emit noticed(qt(notice->message));
  }
  if (run != run_) return;

  if (auto* frame = std::get_if<Frame>(&event)) {
    emit frameArrived(std::make_shared<const Frame>(std::move(*frame)));
    return;
  }
  if (const auto* ready = std::get_if<Worker::Ready>(&event)) {
    engine_.description = ready->description;
    if (loading_) {
      engine_.secondsPerCall = ready->secondsPerCall;
      secondsPerCall_.clear();
      prior_ = std::exchange(loading_, {});
      emit priorLoaded();
    }
  } else if (const auto* result = std::get_if<Result>(&event)) {
    running_ = false;
    learnSpeed(*result);
    emit finished(*result);
  } else if (const auto* failure = std::get_if<Worker::Failure>(&event)) {
    running_ = false;
    if (std::exchange(loading_, {}))
      emit priorRefused(qt(failure->message));
    else
      emit failed(qt(failure->message));
  }
  emit changed();
}

}  // namespace dcts::ui
