#include "engine/training/perceptual_loss.h"

#include <format>
#include <ranges>

#include "engine/formats/checkpoint.h"

namespace dcts {
namespace {

Tensor makeSpatialWeights() {
  struct Region {
    double x, y, radius;  // in the pixels of the uncropped face
  };
  constexpr std::array<Region, 3> kEyesAndMouth{{{97, 120, 20}, {159, 120, 20}, {128, 186, 24}}};
  const Tensor coordinates = at::arange(kFaceSide, at::kFloat);
  Tensor weights = at::ones({1, kFaceSide, kFaceSide});
  for (const auto& [x, y, radius] : kEyesAndMouth) {
    const Tensor squaredDistance = (coordinates - x).square() + (coordinates - y).square().unsqueeze(1);
    weights += 2.5 * (squaredDistance / (-2 * radius * radius)).exp();
  }
  return weights / weights.mean();
}

std::unique_ptr<Dinov2> readDinov2(const std::filesystem::path& file, int cropSize, NetworkOps& ops) {
  Weights weights = readCheckpoint(file);
  Layers layers(weights, ops);
  try {
    return std::make_unique<Dinov2>(layers, cropSize);
  } catch (const Error& cause) {
    throw Error(std::format("Cannot read {} as DINOv2: {}.", file.string(), cause.what()));
  }
}

}  // namespace

std::vector<Tensor> BackboneFeatures::makeDiscriminatorInputs() const {
  const Tensor highPass = images - at::avg_pool2d(images, 5, 1, 2, false, false);
  std::vector<Tensor> inputs{at::pixel_unshuffle(at::cat({images, 6 * highPass}, 1), 2)};
  const auto addInput = [&](const Tensor& map) { inputs.push_back(map * std::sqrt(double(map.size(1)))); };
  std::ranges::for_each(vgg | std::views::drop(1) | std::views::take(3), addInput);
  std::ranges::for_each(dino, addInput);
  return inputs;
}

PerceptualLoss::PerceptualLoss(const TrainingRequest::LossFiles& files, int cropSize, NetworkOps& ops,
                               const Notify& notify)
    : spatialWeights_(makeSpatialWeights().to(ops.device())) {
  const auto reportOmission = [&](const char* flag, const char* terms) {
    if (notify) notify(std::format("No {} was given: training without {}.", flag, terms));
  };
  if (files.vgg.empty()) {
    reportOmission("--vgg", "the LPIPS loss and the discriminator's VGG16 heads");
  } else {
    vgg_ = std::make_unique<Vgg16>(files.vgg, ops);
    if (files.lpips.empty())
      reportOmission("--lpips", "the LPIPS loss");
    else
      lpipsWeights_ = readLpipsWeights(files.lpips, ops.device());
  }
  if (files.dino.empty())
    reportOmission("--dino", "the DINOv2 loss and the discriminator's DINOv2 heads");
  else
    dino_ = readDinov2(files.dino, cropSize, ops);
}

BackboneFeatures PerceptualLoss::extractFeatures(const Tensor& crops) const {
  BackboneFeatures features{crops};
  if (vgg_) features.vgg = vgg_->extractFeatures(crops);
  if (dino_) features.dino = dino_->extractFeatures(crops);
  for (std::vector<Tensor>* maps : {&features.vgg, &features.dino})
    for (Tensor& map : *maps) map = normalizeChannels(map, 1e-6);
  return features;
}

Tensor PerceptualLoss::computeLoss(const BackboneFeatures& estimate, const BackboneFeatures& target,
                                   const Tensor& indices) const {
  const Tensor cropWeights = spatialWeights_.index_select(1, indices[0]).index_select(2, indices[1]);
  constexpr double kDinoWeight = 1.0 / 12;  // of each of its three maps
  Tensor loss = estimate.images.new_zeros({});
  const auto addTerm = [&](const Tensor& errors) {
    const int64_t size = errors.size(2);
    loss = loss +
           (errors.sum(1) * at::adaptive_avg_pool2d(cropWeights / cropWeights.mean(), {size, size})).mean();
  };
  for (const auto& [map, targetMap, weights] : std::views::zip(estimate.vgg, target.vgg, lpipsWeights_))
    addTerm((map - targetMap).square() * weights);
  for (const auto& [map, targetMap] : std::views::zip(estimate.dino, target.dino))
    addTerm((map - targetMap).square() * kDinoWeight);
  return loss;
}

}  // namespace dcts
