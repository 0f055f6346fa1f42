#include "jobs/sweep/sweep_runner.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"

namespace dcts {

SweepRunner::SweepRunner(const SweepResults& results, std::optional<size_t> batch)
    : sweep_(results.sharedSweep()), batch_(batch), round_(results.outcomes().size() / sweep_->cells()) {
  for (size_t cell = 0; cell < sweep_->cells() && !results.complete(); ++cell)
    if (results.outcome(cell, round_) == nullptr) due_.push_back(cell);
}

void SweepRunner::run(Engine& engine, const SweepObserver& observer) {
  for (; round_ < sweep_->rounds(); ++round_) {
    if (due_.empty()) {
      due_.resize(sweep_->cells());
      std::iota(due_.begin(), due_.end(), 0);
    }
    while (!due_.empty()) {
      // Loading takes time, so each prior does all its cells of the round.
      const Prior prior = sweep_->recipe(due_[0], round_).prior;
      engine.loadPrior(prior.source);
      std::vector<size_t> cells = due_;
      std::erase_if(cells, [&](size_t cell) { return sweep_->recipe(cell, round_).prior != prior; });
      const size_t batch = batch_.value_or(engine.batchLimit());
      if (batch > 1)  // the engine batches neighbours that take equally long
        std::ranges::stable_sort(cells, {}, [&](size_t cell) {
          const Recipe recipe = sweep_->recipe(cell, round_);
          return std::tuple(recipe.settings.sampler, recipe.settings.solver,
                            denoiserCalls(recipe.settings, recipe.op.task));
        });
      for (size_t first = 0; first < cells.size(); first += batch)
        runTogether(engine, std::span(cells).subspan(first, std::min(batch, cells.size() - first)), observer);
    }
  }
}

void SweepRunner::runTogether(Engine& engine, std::span<const size_t> cells, const SweepObserver& observer) {
  const SweepInput& input = sweep_->input(round_);
  std::vector<Recipe> recipes;
  std::vector<Job> jobs;
  for (const size_t cell : cells)
    jobs.push_back(jobFor(recipes.emplace_back(sweep_->recipe(cell, round_)), input.measurement));

  RunCurves curves;
  double level = 0;  // where the next step starts
  Observer watching{.stop = observer.stop};
  if (observer.frame && round_ == 0)
    watching.frame = [&](const Frame& frame) {
      if (frame.step == 0) curves = {};
      if (frame.residual) {
        curves.sigma.push_back(level);
        curves.residual.push_back(*frame.residual);
        if (frame.psnr) curves.psnr.push_back(*frame.psnr);
      }
      level = frame.sigma;
      observer.frame(cells[0], frame, curves);
    };
  if (observer.progress)
    watching.progress = [&](int done, int total) {
      const size_t earlier = (round_ + 1) * sweep_->cells() - due_.size();
      observer.progress((double(earlier) + double(cells.size()) * done / total) /
                        double(sweep_->rounds() * sweep_->cells()));
    };

  std::vector<Result> results;
  try {
    results = engine.restore(jobs, watching);
  } catch (const Error& error) {
    if (cells.size() == 1)
      return report({.cell = cells[0], .round = round_, .error = error.what()}, observer);
    for (size_t i = 0; i < cells.size(); ++i) runTogether(engine, cells.subspan(i, 1), observer);
    return;
  }
  const Origin origin = originOf(input.name, *input.measurement, input.noiseSeed);
  for (size_t i = 0; i < cells.size(); ++i) {
    recipes[i].origin = origin;
    const Measured measured = measureRun(results[i], *input.measurement);
    RunRecord record{input.name, input.measurement, recipes[i], std::move(results[i]),
                     std::exchange(curves, {})};
    report({cells[i], round_, std::make_shared<const RunRecord>(stamped(std::move(record))), measured},
           observer);
  }
}

void SweepRunner::report(SweepOutcome outcome, const SweepObserver& observer) {
  std::erase(due_, outcome.cell);
  observer.outcome(std::move(outcome));
}

}  // namespace dcts
