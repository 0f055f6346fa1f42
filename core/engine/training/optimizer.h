#pragma once

#include "engine/formats/weights.h"

namespace dcts {

struct AdamOptions {
  double learningRateFactor = 0.2;  ///< relative to the optimizer's learning rate
  double beta1 = 0.9;
};

/// Muon (Jordan et al., 2024) on the hidden convolutions, named "level.*", Adam on the rest, and a moving
/// average. All parameters are in one vector, so a step is few kernels, and it reads nothing from the host.
class Optimizer {
 public:
  /// Copies the tensors to the device.
  Optimizer(const std::map<std::string, Tensor>& initial, at::Device device, at::ScalarType precision,
            AdamOptions adam = {});

  /// Views of the vector that take gradients.
  const std::map<std::string, Tensor>& getParameters() const { return parameters_; }
  std::map<std::string, Tensor> getAveragedParameters() const { return makeViews(state_.at("average")); }
  /// The tensors that resuming needs. Copy into them to restore the state.
  const std::map<std::string, Tensor>& getState() const { return state_; }

  /// Sets the learning rate of the next step. `step` counts from 1.
  void prepareStep(int64_t step, double learningRate);
  void applyGradients(const Tensor& loss);

 private:
  struct Slice {
    std::string name;
    std::vector<int64_t> shape;
    int64_t start;
  };
  /// Neighbouring matrices of one shape, which are orthogonalized together.
  struct Stack {
    int64_t start, count, rows, columns;
  };

  std::map<std::string, Tensor> makeViews(const Tensor& vector) const;
  void applyMuon(const Tensor& gradient);
  void applyAdam(const Tensor& gradient);

  at::ScalarType precision_;
  AdamOptions adam_;
  std::vector<Slice> slices_;
  std::vector<Stack> stacks_;
  int64_t muonCount_ = 0;  ///< Muon's parameters come first
  std::map<std::string, Tensor> state_;
  std::map<std::string, Tensor> parameters_;
  Tensor learningRate_, adamLearningRate_, averagingWeight_;
};

}  // namespace dcts
