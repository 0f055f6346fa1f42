#pragma once

#include "engine/priors/compact_net.h"
#include "engine/training/objective.h"

namespace dcts {

/// Trains the compact prior to remove white and coloured Gaussian noise.
class CompactObjective : public Objective {
 public:
  /// `weights` is empty or a compact prior.
  CompactObjective(const ObjectiveContext& context, Weights& weights);

  bool isTrainable(const std::string& tensorName) const override {
    return !tensorName.starts_with("gaussian.");
  }
  Tensor computeLoss(Weights& weights) override;
  TrainingReport validate(Weights& weights) const override;

 private:
  Backend differentiable_, tuned_;
  TrainingRequest::CompactOptions options_;
  CompactShape shape_;
  Tensor trainingFaces_, validationFaces_;  ///< uint8, on the device
};

}  // namespace dcts
