#pragma once

#include "engine/training/objective.h"
#include "engine/training/optimizer.h"

namespace dcts {

/// Optimizes the network of `request.model` on a device.
class Trainer {
 public:
  /// `initial` is empty, the network to start from or, with `resumed`, the network of a training state.
  /// `request` must outlive the trainer.
  Trainer(const TrainingRequest& request, Weights initial, at::Device device, bool resumed = false);

  int getBatchSize() const { return objective_->getHyperparameters().batchSize; }
  Runtime& getRuntime() const { return *context_.tuned.runtime; }
  /// The tensors that resuming needs, beside exportWeights(). Copy into them to restore the state.
  std::map<std::string, Tensor> getState() const;

  /// `step` counts from 1. `progress`, in [0, 1], is the elapsed fraction of the run.
  void queueStep(int64_t step, double progress);
  /// Returns the moving average of the weights, in float16.
  Weights exportWeights() const;
  /// Scores exportWeights(). The report's `minutes` and `imageCount` are 0.
  TrainingReport validate() const;

 private:
  std::map<std::string, Tensor> extractParameters();
  Weights addFixedWeights(std::map<std::string, Tensor> parameters) const;

  ObjectiveContext context_;
  Weights fixed_;  ///< the metadata, and the tensors that are not trained
  std::unique_ptr<Objective> objective_;
  Optimizer optimizer_;
  std::function<void()> runStep_;
};

}  // namespace dcts
