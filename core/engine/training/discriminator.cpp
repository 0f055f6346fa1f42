#include "engine/training/discriminator.h"

#include <format>
#include <ranges>

namespace dcts {
namespace {

Tensor normalizeVector(const Tensor& vector) {
  return vector / vector.norm().clamp_min(1e-12);
}

std::vector<Tensor> detachTensors(std::span<const Tensor> tensors) {
  return {std::from_range, tensors | std::views::transform(&Tensor::detach)};
}

}  // namespace

Discriminator::Discriminator(NetworkOps& ops, int width, std::span<const Tensor> exampleInputs)
    : ops_(ops),
      width_(width),
      optimizer_(makeInitialParameters(exampleInputs), ops.device(), ops.precision(),
                 {.learningRateFactor = 1, .beta1 = 0}) {
  for (const auto& [name, parameter] : optimizer_.getParameters())
    if (name.ends_with(".weight"))
      singularVectors_[name] = normalizeVector(parameter.detach().flatten(1).sum(1));
}

std::map<std::string, Tensor> Discriminator::makeInitialParameters(
    std::span<const Tensor> exampleInputs) const {
  Weights weights;
  Layers layers(weights, ops_, Layers::Missing::Untrained);
  computeCrossEntropy(layers, exampleInputs, 0);
  return weights.tensors;
}

std::map<std::string, Tensor> Discriminator::getState() const {
  std::map<std::string, Tensor> state;
  for (const auto& [name, tensor] : optimizer_.getState()) state["discriminator." + name] = tensor;
  for (const auto& [name, tensor] : singularVectors_) state["discriminator.singular_vector." + name] = tensor;
  return state;
}

Weights Discriminator::normalizeParameters() {
  Weights weights{optimizer_.getParameters(), {}};
  for (const auto& [name, storedLeft] : singularVectors_) {
    Tensor& weight = weights.tensors.at(name);
    const Tensor matrix = weight.flatten(1);
    const Tensor right = normalizeVector(matrix.detach().t().mv(storedLeft));
    const Tensor product = matrix.mv(right), left = normalizeVector(product.detach());
    storedLeft.copy_(left);
    weight = weight / (left * product).sum();
  }
  return weights;
}

Tensor Discriminator::computeCrossEntropy(Layers& layers, std::span<const Tensor> inputs,
                                          double target) const {
  constexpr int kMaxCoarseSize = 30;  // maps up to this size get a position embedding, as faces are aligned
  const auto activate = [](const Features& x) { return Features{at::leaky_relu(x.values, 0.2)}; };
  std::vector<Tensor> losses;
  for (const auto& [head, input] : std::views::enumerate(inputs)) {
    const auto applyConv = [&](const char* name, const ConvShape& shape, const Features& x) {
      return layers.conv(std::format("{}.{}", head, name), shape)(x);
    };
    const int channelCount = int(input.size(1));
    const ConvShape first = head == 0 ? ConvShape{channelCount, width_, 3}
                            : input.size(2) > kMaxCoarseSize
                                ? ConvShape{channelCount, width_, 2, ConvKind::Down}
                                : ConvShape{channelCount, width_, 1};
    Features x = applyConv("first", first, ops_.enter(input));
    if (const int64_t size = x.values.size(2); size <= kMaxCoarseSize) {
      const Tensor position = layers.tensor(std::format("{}.position", head), {1, width_, size, size}, 0, 0);
      x.values = x.values + ops_.enter(position).values;
    }
    x = applyConv("second", {width_, width_, 3, ConvKind::Down}, activate(x));
    x = applyConv("third", {width_, width_, 3}, activate(x));
    const Tensor logits = ops_.leave(applyConv("logits", {width_, 1, 1}, activate(x)), 1);
    losses.push_back((at::softplus(logits) - target * logits).mean());
  }
  return at::stack(losses).mean();
}

void Discriminator::updateWeights(std::span<const Tensor> fakeInputs, std::span<const Tensor> realInputs) {
  constexpr double kSmoothedRealTarget = 0.9;
  Weights weights = normalizeParameters();
  Layers layers(weights, ops_);
  optimizer_.applyGradients(computeCrossEntropy(layers, detachTensors(fakeInputs), 0) +
                            computeCrossEntropy(layers, detachTensors(realInputs), kSmoothedRealTarget));
}

Tensor Discriminator::computeGeneratorLoss(std::span<const Tensor> fakeInputs) {
  Weights weights = normalizeParameters();
  for (auto& [name, tensor] : weights.tensors) tensor = tensor.detach();
  Layers layers(weights, ops_);
  return computeCrossEntropy(layers, fakeInputs, 1);
}

}  // namespace dcts
