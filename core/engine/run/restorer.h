#pragma once

#include "engine/learn/walker.h"
#include "engine/priors/prior_file.h"
#include "engine/run/batch_run.h"

namespace dcts {

/// A prior on one backend, and the jobs that it runs.
class Restorer {
 public:
  Restorer(Backend backend, const PriorBuilder& build)
      : backend_(std::move(backend)), denoiser_(build(backend_)) {}

  const Backend& backend() const { return backend_; }
  const Denoiser& denoiser() const { return *denoiser_; }

  /// Runs each job once, and neighbours in batches as large as the device's memory allows. Running out of
  /// memory halves the batch. DPS needs `differentiable`: the same prior, in ops that carry gradients. A
  /// doubtful phase retrieval with feedback starts again. Throws Stopped and NotFinite.
  std::vector<Result> restore(std::span<const Job> jobs, const Observer& observer,
                              const Denoiser* differentiable = nullptr);
  Walker& walkerFor(const Job& job) {
    if (!walker_ || !walker_->serves(job)) walker_ = std::make_unique<Walker>(backend_, *denoiser_, job);
    return *walker_;
  }

 private:
  std::vector<Attempt> attempt(std::span<const Job> jobs, const Observer& observer,
                               const Denoiser* differentiable);

  Backend backend_;
  std::unique_ptr<Denoiser> denoiser_;
  std::unique_ptr<BatchRun> latest_;
  std::unique_ptr<Walker> walker_;
};

/// The prior on the first of `candidates` that agrees with `reference`, or else on `reference`.
/// Each one that is passed over is reported.
std::unique_ptr<Restorer> firstSoundRestorer(const PriorBuilder& build,
                                             const std::vector<Backend>& candidates, const Backend& reference,
                                             const Notify& notify);

}  // namespace dcts
