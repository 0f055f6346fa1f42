#include "engine/metrics/vgg.h"

#include <format>
#include <ranges>

#include "base/error.h"
#include "engine/formats/checkpoint.h"

namespace dcts {
namespace {

constexpr std::array kVggStageDepths{2, 2, 3, 3, 3};

/// Returns a copy, so that the rest of the file can be freed.
Tensor copyLpipsTensor(const Weights& weights, const std::filesystem::path& file, const std::string& name,
                       const at::TensorOptions& options) {
  const auto found = weights.tensors.find(name);
  if (found == weights.tensors.end())
    throw Error(std::format("Cannot read {}: it lacks the tensor {}.", file.string(), name));
  return found->second.to(options, /*non_blocking=*/false, /*copy=*/true);
}

}  // namespace

Tensor normalizeChannels(const Tensor& features, double epsilon) {
  const Tensor values = features.to(at::kFloat);
  return values * (values.square().sum(1, true) + epsilon).rsqrt();
}

Vgg16::Vgg16(const std::filesystem::path& file, NetworkOps& ops) : normalize_(ops.device()), ops_(ops) {
  const Weights weights = readCheckpoint(file);
  int layerIndex = 0;  // torchvision also numbers each ReLU and each pooling
  const auto copyParameter = [&](const char* name) {
    return copyLpipsTensor(weights, file, std::format("features.{}.{}", layerIndex, name),
                           at::device(ops.device()).dtype(at::kFloat));
  };
  for (const int depth : kVggStageDepths) {
    auto& stage = stages_.emplace_back();
    for (int i = 0; i < depth; ++i, layerIndex += 2)
      stage.push_back(ops.conv(copyParameter("weight"), copyParameter("bias"), ConvKind::Same));
    ++layerIndex;
  }
}

std::vector<Tensor> Vgg16::extractFeatures(const Tensor& images, const std::stop_token& stop) const {
  Tensor x = ops_.enter(normalize_(images)).values;
  std::vector<Tensor> features;
  for (const auto& stage : stages_) {
    if (!features.empty()) x = at::avg_pool2d(x, 2);
    for (const Conv& conv : stage) {
      if (stop.stop_requested()) throw Stopped();
      x = conv(Features{x}).values.relu_();
    }
    features.push_back(x);
  }
  return features;
}

std::vector<Tensor> readLpipsWeights(const std::filesystem::path& file, at::Device device) {
  const Weights weights = readCheckpoint(file);
  std::vector<Tensor> stages(kVggStageDepths.size());
  for (auto [index, stage] : std::views::enumerate(stages))
    stage =
        copyLpipsTensor(weights, file, std::format("{}.weight", index), at::device(device).dtype(at::kFloat))
            .reshape({-1, 1, 1});
  return stages;
}

Tensor computeLpips(const Vgg16& vgg, std::span<const Tensor> channelWeights, const Tensor& images,
                    const Tensor& references, const std::stop_token& stop) {
  const auto stages = vgg.extractFeatures(at::cat({images, references}).clamp(-1, 1), stop);
  Tensor distances = images.new_zeros({images.size(0)});
  for (const auto& [features, weights] : std::views::zip(stages, channelWeights)) {
    const auto halves = normalizeChannels(features, 1e-20).chunk(2);
    distances += ((halves[0] - halves[1]).square() * weights).sum(1).mean({1, 2});
  }
  return distances;
}

}  // namespace dcts
