#pragma once

#include "jobs/sweep/sweep_results.h"

namespace dcts {

/// The callbacks run on the sampling thread.
struct SweepObserver {
  /// Each run as it ends, also if it failed.
  std::function<void(SweepOutcome)> outcome;
  /// The outer steps of the first round's runs, with their curves so far. Without it no curves are kept, and
  /// of a batch only the first run has them.
  std::function<void(size_t cell, const Frame&, const RunCurves&)> frame = {};
  /// After each denoiser call: the share of all runs that is done.
  std::function<void(double share)> progress = {};
  std::stop_token stop = {};
};

/// Runs a sweep round by round, so that the whole grid shows before any cell is averaged.
class SweepRunner {
 public:
  /// For the runs that `results` lacks. `batch` of them go to the engine together; unless given, as many as
  /// the device takes.
  explicit SweepRunner(const SweepResults& results, std::optional<size_t> batch = {});

  /// Throws Stopped when asked to, and goes on from there if it is called again. Throws Error if a prior
  /// cannot be loaded.
  void run(Engine& engine, const SweepObserver& observer);

 private:
  void runTogether(Engine& engine, std::span<const size_t> cells, const SweepObserver& observer);
  void report(SweepOutcome outcome, const SweepObserver& observer);

  std::shared_ptr<const Sweep> sweep_;
  std::optional<size_t> batch_;
  size_t round_;
  std::vector<size_t> due_;  ///< the cells that this round still has to run
};

}  // namespace dcts
