#include "ui/explore/sweeper.h"

#include "jobs/sweep/sweep_runner.h"
#include "ui/support/convert.h"
#include "ui/support/run_history.h"

namespace dcts::ui {

Sweeper::Sweeper(Runner& runner, RunHistory& history) : history_(history), errand_(runner) {
  liveShown_.setSingleShot(true);
  liveShown_.setInterval(100);
  connect(&liveShown_, &QTimer::timeout, this, &Sweeper::liveChanged);
  connect(&errand_, &Errand::failed, this, &Sweeper::failed);
  connect(&errand_, &Errand::ended, this, &Sweeper::settle);
}

void Sweeper::prepare(const std::shared_ptr<const Sweep>& sweep) {
  errand_.stop();
  sweep_ = sweep;
  results_ = std::make_unique<SweepResults>(sweep);
  pictures_.assign(sweep->cells(), {});
  clock_.invalidate();
  earlierSeconds_ = 0;
  settle();
}

void Sweeper::proceed() {
  clock_.start();
  errand_.start([this, runner = std::make_shared<SweepRunner>(*results_)](const Errand::Context& context) {
    const auto outcome = [&](const SweepOutcome& run) { context.post([this, run] { keep(run); }); };
    const auto frame = [&](size_t cell, const Frame& step, const RunCurves& curves) {
      context.post([this, live = Live{cell, step, curves}]() mutable {
        live_ = std::move(live);
        if (!liveShown_.isActive()) liveShown_.start();
      });
    };
    runner->run(context.engine, {.outcome = outcome, .frame = frame, .stop = context.stop});
  });
  emit changed();
}

void Sweeper::stop() {
  errand_.stop();
  settle();
}

void Sweeper::settle() {
  earlierSeconds_ = seconds();
  clock_.invalidate();
  live_.reset();
  emit changed();
}

void Sweeper::keep(SweepOutcome outcome) {
  if (outcome.round == 0 && outcome.record) {
    pictures_[outcome.cell] = forScreen(toPicture(outcome.record->result.image));
    history_.add(*outcome.record);
  }
  if (!outcome.record) emit failed(qt(plainFacts(sweep_->place(outcome.cell)) + ": " + outcome.error));
  results_->add(std::move(outcome));
  live_.reset();
  emit changed();
}

}  // namespace dcts::ui
