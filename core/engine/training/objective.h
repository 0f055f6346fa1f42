#pragma once

#include "engine/backends/backend.h"
#include "engine/formats/weights.h"
#include "engine/priors/patch_unet.h"
#include "engine/training.h"

namespace dcts {

/// The faces of a request, as uint8 [3, H, W] views of its pixels.
struct FaceDataset {
  std::vector<Tensor> training, validation;

  explicit FaceDataset(const std::vector<Picture>& faces);
};

/// Returns a uint8 [3, H, W] view of `face`.
Tensor viewPixels(const Picture& face);
/// Converts uint8 images to contiguous float32 in [-1, 1].
Tensor convertToSigned(const Tensor& bytes);
/// Returns `shape` with the values that `request` specifies.
UnetShape applyShapeOptions(UnetShape shape, const TrainingRequest& request);

struct ObjectiveContext {
  const TrainingRequest& request;
  Backend differentiable;  ///< for training steps
  Backend tuned;           ///< for validation
  bool resumed;            ///< the initial weights come from a training state
};

struct Hyperparameters {
  int batchSize;
  double learningRate;   ///< the peak
  double decayFraction;  ///< the final fraction of the run, over which the learning rate decays to 0
};

struct StepInfo {
  int64_t step;     ///< counted from 1
  double progress;  ///< the elapsed fraction of the run
  double learningRateFactor;
};

/// What differs between the trainable networks: model, dataset, loss and validation. A constructor takes the
/// initial weights, which may be empty, and completes them to the requested network.
class Objective {
 public:
  virtual ~Objective() = default;

  const Hyperparameters& getHyperparameters() const { return hyperparameters_; }
  virtual bool isTrainable(const std::string& /*tensorName*/) const { return true; }
  /// The objective's own tensors that resuming needs. Copy into them to restore the state.
  virtual std::map<std::string, Tensor> getState() const { return {}; }

  /// Writes the next step's inputs to fixed device buffers.
  virtual void prepareStep(const StepInfo& /*info*/) {}
  /// Returns the loss of one batch. A GPU records this call once and replays it, so it must neither
  /// synchronize nor read host values that vary between steps.
  virtual Tensor computeLoss(Weights& weights) = 0;
  /// Returns the report's `loss`, and its `levels` or `scores`.
  virtual TrainingReport validate(Weights& weights) const = 0;

 protected:
  /// The request's values override `defaults`.
  Objective(const TrainingRequest& request, const Hyperparameters& defaults)
      : hyperparameters_{request.batchSize.value_or(defaults.batchSize),
                         request.learningRate.value_or(defaults.learningRate), defaults.decayFraction} {}

 private:
  Hyperparameters hyperparameters_;
};

}  // namespace dcts
