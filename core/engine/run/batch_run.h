#pragma once

#include "engine/run/face_moment.h"
#include "engine/run/steppers.h"

namespace dcts {

struct Attempt {
  Result result;
  double doubt = 0;  ///< phaseDoubt(), or 0 for other tasks
};

/// Restores batches of one size, operator, sampler and solver. Keeping it keeps their plans and the recorded
/// step.
class BatchRun {
 public:
  /// For DPS, `denoiser` carries gradients.
  BatchRun(const Backend& backend, const Denoiser& denoiser, std::span<const Job> jobs);

  bool serves(std::span<const Job> jobs) const;
  /// The observer's progress counts this batch alone. Throws Stopped and NotFinite.
  std::vector<Attempt> operator()(std::span<const Job> jobs, const Observer& observer);

 private:
  /// An exact moment knows the whole measurement from the first step on, so each of its estimates counts.
  bool averagesAll() const { return moment_.isExact() && hasSolver(kind_); }
  /// The result is the mean of this many last estimates, or at 0 the last state.
  int averagedSteps(const Settings& settings) const;
  void start(std::span<const Job> jobs);
  /// Takes every step, calling `afterStep` after each, and returns the pictures.
  Tensor sample(const Settings& settings, const std::function<void()>& afterStep);

  const Backend& backend_;
  const Denoiser& denoiser_;
  OperatorSpec spec_;
  Solver solver_;
  Sampler kind_;
  std::unique_ptr<Operator> op_;
  FaceMoment moment_;
  Tensor y_;
  std::unique_ptr<Stepper> sampler_;
};

/// Whether a job is phase retrieval with feedback, whose last estimates are averaged and which starts again
/// if it goes wrong.
bool usesFeedback(Task task, const Settings& settings);

/// Whether two jobs can share a batch.
bool batchable(const Job& a, const Job& b);

}  // namespace dcts
