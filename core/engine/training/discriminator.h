#pragma once

#include <span>

#include "engine/priors/layers.h"
#include "engine/training/optimizer.h"

namespace dcts {

/// A projected discriminator (Sauer et al., 2021): one spectrally normalized convolutional head for each
/// input map. The first map contains pixels, and the others features of frozen networks.
class Discriminator {
 public:
  /// `width` is each head's channel count. `exampleInputs`, each [B, C, H, W], define the heads.
  Discriminator(NetworkOps& ops, int width, std::span<const Tensor> exampleInputs);

  /// The tensors that resuming needs. Copy into them to restore the state.
  std::map<std::string, Tensor> getState() const;

  void prepareStep(int64_t step, double learningRate) { optimizer_.prepareStep(step, learningRate); }
  /// Takes one optimizer step. No gradient reaches the inputs.
  void updateWeights(std::span<const Tensor> fakeInputs, std::span<const Tensor> realInputs);
  /// Returns the non-saturating loss. Gradients reach only the inputs.
  Tensor computeGeneratorLoss(std::span<const Tensor> fakeInputs);

 private:
  std::map<std::string, Tensor> makeInitialParameters(std::span<const Tensor> exampleInputs) const;
  /// Returns the parameters with each matrix divided by its spectral norm, after one more power iteration.
  Weights normalizeParameters();
  /// Returns the binary cross-entropy against `target`, 1 for real and 0 for fake, averaged over the heads.
  Tensor computeCrossEntropy(Layers& layers, std::span<const Tensor> inputs, double target) const;

  NetworkOps& ops_;
  int width_;
  Optimizer optimizer_;
  std::map<std::string, Tensor> singularVectors_;  ///< the left one of each matrix
};

}  // namespace dcts
