#include "engine/training/trainer.h"

#include <c10/core/GradMode.h>

#include "engine/training/compact_objective.h"
#include "engine/training/conditional_objective.h"

namespace dcts {
namespace {

std::unique_ptr<Objective> makeObjective(const ObjectiveContext& context, Weights& weights) {
  if (context.request.model == TrainingModel::Compact)
    return std::make_unique<CompactObjective>(context, weights);
  return std::make_unique<ConditionalObjective>(context, weights);
}

}  // namespace

Trainer::Trainer(const TrainingRequest& request, Weights initial, at::Device device, bool resumed)
    : context_{request, differentiableBackend(device, Precision::Auto), tunedBackend(device, Precision::Auto),
               resumed},
      fixed_(std::move(initial)),
      objective_(makeObjective(context_, fixed_)),
      optimizer_(extractParameters(), device, context_.differentiable.network->precision()),
      runStep_(getRuntime().repeatable([this] {
        Weights weights = addFixedWeights(optimizer_.getParameters());
        optimizer_.applyGradients(objective_->computeLoss(weights));
      })) {}

std::map<std::string, Tensor> Trainer::extractParameters() {
  std::map<std::string, Tensor> parameters;
  for (const auto& [name, tensor] : std::exchange(fixed_.tensors, {}))
    (objective_->isTrainable(name) ? parameters : fixed_.tensors)[name] = tensor.to(context_.tuned.device());
  return parameters;
}

Weights Trainer::addFixedWeights(std::map<std::string, Tensor> parameters) const {
  parameters.insert_range(fixed_.tensors);
  return {std::move(parameters), fixed_.metadata};
}

std::map<std::string, Tensor> Trainer::getState() const {
  std::map<std::string, Tensor> state = objective_->getState();
  for (const auto& [name, tensor] : optimizer_.getState()) state["optimizer." + name] = tensor;
  return state;
}

void Trainer::queueStep(int64_t step, double progress) {
  constexpr double kWarmUpStepCount = 100;
  const Hyperparameters& hyperparameters = objective_->getHyperparameters();
  const double factor = std::min(1.0, double(step) / kWarmUpStepCount) *
                        std::min(1.0, (1 - progress) / hyperparameters.decayFraction);
  objective_->prepareStep({step, progress, factor});
  optimizer_.prepareStep(step, hyperparameters.learningRate * factor);
  runStep_();
}

Weights Trainer::exportWeights() const {
  Weights weights = addFixedWeights(optimizer_.getAveragedParameters());
  for (auto& [name, tensor] : weights.tensors) tensor = tensor.to(at::kHalf);
  return weights;
}

TrainingReport Trainer::validate() const {
  const c10::NoGradGuard noGradients;
  Weights weights = exportWeights();
  return objective_->validate(weights);
}

}  // namespace dcts
