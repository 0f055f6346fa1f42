#pragma once

#include "engine/sampler/stepper.h"

namespace dcts {

/// Direct Conditional Transition Sampling (Yu, Wu and Sun, arXiv 2609.14596). With M = 1 it is point refresh.
/// All that differs between steps and settings lies in buffers, so one recorded step serves every run.
/// Draw k + 1 of the noise starts the flow of outer step k.
class Dcts : public Stepper {
 public:
  Dcts(const Backend& backend, at::IntArrayRef shape, Moment moment);

  /// x_t, r and x̃ before the coming step.
  const FlowState& flow() const { return state_; }
  /// After start(): goes on, bit for bit, as a run that had taken `taken` steps, at least one, and held this
  /// x_t and r. At the start of an outer step r is not needed.
  void resume(int taken, const Tensor& x, const Tensor& r);

 private:
  void begin() override;
  void advance() override;
  /// Loads the numbers of a step, and the noise of the flow that follows it.
  void prepare(int step);

  Moment moment_;
  FlowState state_;
  Tensor table_;    ///< [steps, kStepRows, B]
  Tensor current_;  ///< this step's part of it
  std::function<void()> recorded_;
};

}  // namespace dcts
