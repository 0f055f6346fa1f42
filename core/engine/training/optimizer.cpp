#include "engine/training/optimizer.h"

#include <c10/core/GradMode.h>
#include <torch/csrc/autograd/autograd.h>

namespace dcts {
namespace {

constexpr double kMuonMomentum = 0.95, kDecayPerRate = 0.04;
constexpr double kAdamBeta2 = 0.99;

bool isHiddenConv(const std::string& name, const Tensor& tensor) {
  return name.starts_with("level.") && tensor.dim() == 4;
}

/// Brings the singular values of each matrix near 1 by Newton–Schulz steps.
Tensor orthogonalize(const Tensor& matrices, at::ScalarType precision) {
  const bool tall = matrices.size(1) > matrices.size(2);
  Tensor x = (matrices / (matrices.norm(2, {1, 2}, true) + 1e-12)).to(precision);
  if (tall) x = x.mT();
  for (int i = 0; i < 4; ++i) {
    const Tensor gram = at::bmm(x, x.mT());
    x = at::baddbmm(x, at::baddbmm(gram, gram, gram, -4.775, 2.0315), x, 3.4445);
  }
  return tall ? x.mT() : x;
}

}  // namespace

Optimizer::Optimizer(const std::map<std::string, Tensor>& initial, at::Device device,
                     at::ScalarType precision, AdamOptions adam)
    : precision_(precision),
      adam_(adam),
      learningRate_(at::zeros({}, device)),
      adamLearningRate_(learningRate_.clone()),
      averagingWeight_(learningRate_.clone()) {
  std::vector<std::pair<std::string, Tensor>> ordered(initial.begin(), initial.end());
  std::ranges::stable_sort(ordered, {}, [](const auto& entry) {
    return std::pair(!isHiddenConv(entry.first, entry.second), entry.second.sizes().vec());
  });
  std::vector<Tensor> parts;
  int64_t count = 0;
  for (const auto& [name, tensor] : ordered) {
    if (isHiddenConv(name, tensor)) {
      if (slices_.empty() || slices_.back().shape != tensor.sizes())
        stacks_.push_back({count, 0, tensor.size(0), tensor[0].numel()});
      ++stacks_.back().count;
      muonCount_ += tensor.numel();
    }
    slices_.push_back({name, tensor.sizes().vec(), count});
    parts.push_back(tensor.flatten());
    count += tensor.numel();
  }
  const Tensor values = at::cat(parts).to(device, at::kFloat);
  state_ = {{"values", values},
            {"average", values.clone()},
            {"momentum", at::zeros_like(values)},
            {"squares", values.new_zeros({count - muonCount_})}};
  for (const auto& [name, view] : makeViews(values)) parameters_[name] = view.detach().requires_grad_();
}

std::map<std::string, Tensor> Optimizer::makeViews(const Tensor& vector) const {
  std::map<std::string, Tensor> views;
  for (const Slice& slice : slices_)
    views[slice.name] = vector.narrow(0, slice.start, c10::multiply_integers(slice.shape)).view(slice.shape);
  return views;
}

void Optimizer::prepareStep(int64_t step, double learningRate) {
  const auto t = double(step);
  learningRate_.fill_(learningRate);
  adamLearningRate_.fill_(adam_.learningRateFactor * learningRate * std::sqrt(1 - std::pow(kAdamBeta2, t)) /
                          (1 - std::pow(adam_.beta1, t)));
  averagingWeight_.fill_(1 / (1 + 0.02 * t));  // over the last fiftieth of the steps so far
}

void Optimizer::applyGradients(const Tensor& loss) {
  std::vector<Tensor> inputs;
  inputs.reserve(slices_.size());
  for (const Slice& slice : slices_) inputs.push_back(parameters_.at(slice.name));
  std::vector<Tensor> gradients = torch::autograd::grad({loss}, inputs);
  const c10::NoGradGuard noGradients;
  for (Tensor& gradient : gradients) gradient = gradient.flatten();
  const Tensor gradient = at::cat(gradients).nan_to_num_(0, 0, 0);
  gradient.div_(gradient.norm().clamp_min(1));
  applyMuon(gradient.slice(0, 0, muonCount_));
  applyAdam(gradient.slice(0, muonCount_));
  state_.at("average").lerp_(state_.at("values"), averagingWeight_);
}

void Optimizer::applyMuon(const Tensor& gradient) {
  const Tensor values = state_.at("values").slice(0, 0, muonCount_);
  const Tensor momentum = state_.at("momentum").slice(0, 0, muonCount_).lerp_(gradient, 1 - kMuonMomentum);
  const Tensor ahead = at::lerp(gradient, momentum, kMuonMomentum);  // Nesterov
  values.mul_(1 - kDecayPerRate * learningRate_);
  for (const Stack& stack : stacks_) {
    const auto matrices = [&](const Tensor& vector) {
      return vector.narrow(0, stack.start, stack.count * stack.rows * stack.columns)
          .view({-1, stack.rows, stack.columns});
    };
    const double gain = std::sqrt(std::max(1.0, double(stack.rows) / double(stack.columns)));
    matrices(values).addcmul_(orthogonalize(matrices(ahead), precision_).to(at::kFloat), learningRate_,
                              -gain);
  }
}

void Optimizer::applyAdam(const Tensor& gradient) {
  const Tensor mean = state_.at("momentum").slice(0, muonCount_).lerp_(gradient, 1 - adam_.beta1);
  const Tensor squares = state_.at("squares").lerp_(gradient.square(), 1 - kAdamBeta2);
  state_.at("values").slice(0, muonCount_).addcdiv_(mean * adamLearningRate_, squares.sqrt() + 1e-10, -1);
}

}  // namespace dcts
