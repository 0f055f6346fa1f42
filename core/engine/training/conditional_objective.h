#pragma once

#include "engine/priors/conditional_net.h"
#include "engine/training/discriminator.h"
#include "engine/training/objective.h"
#include "engine/training/perceptual_loss.h"
#include "engine/training/prefetcher.h"

namespace dcts {

/// Trains the conditional network on randomly degraded faces: its mean head by RMSE, and its detailed head by
/// RMSE with perceptual and adversarial losses.
class ConditionalObjective : public Objective {
 public:
  /// `weights` is empty, a conditional network or a compact prior. The request's faces must outlive this.
  ConditionalObjective(const ObjectiveContext& context, Weights& weights);

  std::map<std::string, Tensor> getState() const override {
    return discriminator_.transform(&Discriminator::getState).value_or(std::map<std::string, Tensor>());
  }
  void prepareStep(const StepInfo& info) override;
  Tensor computeLoss(Weights& weights) override;
  TrainingReport validate(Weights& weights) const override;

 private:
  Tensor computeDetailLoss(const Tensor& detailed, const Tensor& z);

  Backend differentiable_, tuned_;
  ConditionalShape shape_;
  FaceDataset dataset_;
  int cropSize_;
  double maxAdversarialWeight_;
  PerceptualLoss perceptualLoss_;
  std::optional<Discriminator> discriminator_;
  Tensor validationPairs_;    ///< uint8 [N, 2, 3, H, W]: clean, degraded
  Tensor trainingPairs_;      ///< the next step's, in the same layout
  Tensor refinementPairs_;    ///< float32: clean faces and mean estimates from the previous step
  Tensor adversarialWeight_;  ///< a scalar
  Prefetcher prefetcher_;     ///< last, since its threads read `dataset_`
};

}  // namespace dcts
