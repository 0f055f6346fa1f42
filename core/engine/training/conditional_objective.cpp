#include "engine/training/conditional_objective.h"

#include <ranges>

#include "engine/priors/compact_net.h"
#include "engine/training/degradations.h"
#include "engine/training/warm_start.h"

namespace dcts {
namespace {

constexpr double kMeanRmseWeight = 4, kDetailedRmseWeight = 1.5;
/// The adversarial weight is 0 for this fraction of the run, and then rises for as long.
constexpr double kAdversarialDelay = 0.06;
constexpr double kDiscriminatorLearningRate = 4e-4;
constexpr double kCleanPairFraction = 0.06;

ConditionalShape initializeConditionalWeights(const ObjectiveContext& context, Weights& weights) {
  const Weights compact = CompactShape::describes(weights) ? std::exchange(weights, {}) : Weights();
  ConditionalShape shape =
      weights.tensors.empty() ? ConditionalShape() : ConditionalShape::readMetadata(weights);
  shape.unet = applyShapeOptions(shape.unet, context.request);
  shape.writeMetadata(weights);
  Layers layers(weights, *context.differentiable.network, Layers::Missing::Untrained);
  const ConditionalNet net(layers, ConditionalShape::readMetadata(weights));  // validates the ranges
  layers.expectAllUsed();
  if (!compact.tensors.empty()) warmStartFromCompact(compact, weights);
  return shape;
}

/// Returns `count` pairs that are the same in every run. None is left clean, which would have infinite PSNR.
Tensor makeValidationPairs(const std::vector<Tensor>& faces, size_t count) {
  std::vector<Tensor> pairs(count);
  for (size_t i = 0; i < count; ++i) {
    RandomSource random(~i);  // distinct from the training seeds
    pairs[i] = makeFacePair(faces[i % faces.size()], 0, random);
  }
  return at::stack(pairs);
}

/// Returns the mean squared error of each sample, [B].
Tensor computeSampleErrors(const Tensor& estimate, const Tensor& z) {
  return (estimate - z).square().mean({1, 2, 3});
}

/// The offset bounds the gradient of the samples that are nearly exact.
Tensor computeRmseLoss(const Tensor& estimate, const Tensor& z) {
  return (computeSampleErrors(estimate, z) + 1e-4).sqrt().mean();
}

}  // namespace

ConditionalObjective::ConditionalObjective(const ObjectiveContext& context, Weights& weights)
    : Objective(context.request, {.batchSize = context.tuned.device().is_cuda() ? 32 : 8,
                                  .learningRate = 0.003,
                                  .decayFraction = 0.6}),
      differentiable_(context.differentiable),
      tuned_(context.tuned),
      shape_(initializeConditionalWeights(context, weights)),
      dataset_(context.request.faces),
      cropSize_(context.request.cropSize.value_or(tuned_.device().is_cuda() ? 240 : 112)),
      maxAdversarialWeight_(context.request.adversarialWeight.value_or(tuned_.device().is_cuda() ? 0.12 : 0)),
      perceptualLoss_(context.request.lossFiles, cropSize_, *differentiable_.network, context.request.notify),
      prefetcher_(
          [this](int64_t sampleIndex) {
            RandomSource random(sampleIndex);
            const Tensor& face = dataset_.training[random.drawIndex(int(dataset_.training.size()))];
            return makeFacePair(face, kCleanPairFraction, random);
          },
          3 * getHyperparameters().batchSize) {
  const at::Device device = tuned_.device();
  if (maxAdversarialWeight_ > 0)
    discriminator_.emplace(*differentiable_.network, 2 * shape_.unet.widths[0],
                           perceptualLoss_.extractFeatures(at::zeros({1, 3, cropSize_, cropSize_}, device))
                               .makeDiscriminatorInputs());
  const int batchSize = getHyperparameters().batchSize, refinementCount = batchSize > 8 ? 2 : 0;
  validationPairs_ = makeValidationPairs(dataset_.validation, device.is_cuda() ? 64 : 16).to(device);
  trainingPairs_ =
      at::zeros({batchSize - refinementCount, 2, 3, kFaceSide, kFaceSide}, validationPairs_.options());
  refinementPairs_ = at::zeros({refinementCount, 2, 3, kFaceSide, kFaceSide}, device);
  adversarialWeight_ = at::zeros({}, device);
}

void ConditionalObjective::prepareStep(const StepInfo& info) {
  const int64_t pairCount = trainingPairs_.size(0);
  const Tensor hostPairs =
      at::empty(trainingPairs_.sizes(), at::dtype(at::kByte).pinned_memory(trainingPairs_.is_cuda()));
  for (int64_t i = 0; i < pairCount; ++i) {
    // Tensor::copy_ would start OpenMP threads, which compete with the prefetcher's for the cores.
    const Tensor pair = prefetcher_.takeItem((info.step - 1) * pairCount + i).contiguous();
    std::copy_n(pair.const_data_ptr<uint8_t>(), pair.numel(), hostPairs[i].data_ptr<uint8_t>());
  }
  trainingPairs_.copy_(hostPairs, /*non_blocking=*/true);
  adversarialWeight_.fill_(maxAdversarialWeight_ *
                           std::clamp(info.progress / kAdversarialDelay - 1, 0.0, 1.0));
  if (discriminator_)
    discriminator_->prepareStep(info.step,
                                kDiscriminatorLearningRate * std::max(info.learningRateFactor, 0.2));
}

Tensor ConditionalObjective::computeLoss(Weights& weights) {
  const Tensor pairs = at::cat({convertToSigned(trainingPairs_), refinementPairs_});
  const Tensor z = pairs.select(1, 0), y = pairs.select(1, 1);
  // Photos are restored mostly at kMaxSigma. Every fourth sample covers the sampler's later steps.
  constexpr double kMaxLowSigma = 3.6;
  const Tensor lowSigma =
      ConditionalNet::kMinSigma *
      (at::rand({z.size(0)}, z.options()) * std::log(kMaxLowSigma / ConditionalNet::kMinSigma)).exp();
  const Tensor sigma =
      lowSigma.masked_fill(at::arange(z.size(0), z.options()) % 4 != 1, ConditionalNet::kMaxSigma);

  Layers layers(weights, *differentiable_.network);
  const auto [mean, detailed] =
      ConditionalNet(layers, shape_).estimateImage(z + perSample(sigma, z) * at::randn_like(z), sigma, y);
  // Two mean estimates at kMaxSigma become inputs of the next step, which teaches refining smooth images.
  refinementPairs_.copy_(
      at::stack({z, mean.detach().clamp(-1, 1)}, 1).slice(0, 0, 2 * refinementPairs_.size(0), 2));
  return kMeanRmseWeight * computeRmseLoss(mean, z) + computeDetailLoss(detailed, z);
}

Tensor ConditionalObjective::computeDetailLoss(const Tensor& detailed, const Tensor& z) {
  // A random crop, so that the network cannot exploit the backbones' patch grids. The sum of two offsets
  // favors the center.
  const auto indexOptions = z.options().dtype(at::kLong);
  const Tensor indices = at::arange(cropSize_, indexOptions) +
                         at::randint((kFaceSide - cropSize_) / 2 + 1, {2, 2}, indexOptions).sum(1, true);
  const auto extractCropFeatures = [&](const Tensor& images) {
    return perceptualLoss_.extractFeatures(images.index_select(2, indices[0]).index_select(3, indices[1]));
  };
  const BackboneFeatures fake = extractCropFeatures(detailed), real = extractCropFeatures(z);
  Tensor loss =
      kDetailedRmseWeight * computeRmseLoss(detailed, z) + perceptualLoss_.computeLoss(fake, real, indices);
  if (!discriminator_) return loss;
  const std::vector<Tensor> fakeInputs = fake.makeDiscriminatorInputs();
  discriminator_->updateWeights(fakeInputs, real.makeDiscriminatorInputs());
  return loss + adversarialWeight_ * discriminator_->computeGeneratorLoss(fakeInputs);
}

TrainingReport ConditionalObjective::validate(Weights& weights) const {
  Layers layers(weights, *tuned_.network);
  const ConditionalNet net(layers, shape_);
  std::vector<Tensor> errors, distances;  // each [3, B]: the input, the mean and the detailed estimate
  for (const Tensor& pairs : validationPairs_.split(getHyperparameters().batchSize)) {
    const Tensor z = convertToSigned(pairs.select(1, 0)), y = convertToSigned(pairs.select(1, 1));
    const Tensor noise = tuned_.signal->noise(y.sizes(), {Purpose::Scoring, 0, uint32_t(errors.size())});
    const auto [mean, detailed] = net.estimateImage(y + ConditionalNet::kMaxSigma * noise,
                                                    y.new_full({y.size(0)}, ConditionalNet::kMaxSigma), y);
    const std::array images{y, mean.clamp(-1, 1), detailed.clamp(-1, 1)};
    const auto scoreImages = [&](const auto& metric) {
      return at::stack({metric(images[0], z), metric(images[1], z), metric(images[2], z)});
    };
    errors.push_back(scoreImages(computeSampleErrors));
    if (perceptualLoss_.hasLpips())
      distances.push_back(scoreImages(std::bind_front(&PerceptualLoss::scoreLpips, &perceptualLoss_)));
  }
  const Tensor error = at::cat(errors, 1), rmse = error.sqrt().mean(1);
  const Tensor psnr = -10 * (error / 4 + 1e-7).log10().mean(1);
  TrainingReport report{.loss = (rmse[1] / rmse[0]).item<double>()};
  for (const auto [index, name] : std::views::enumerate(std::array{"input", "mean", "detailed"})) {
    report.scores.push_back({name, psnr[index].item<double>(), std::nullopt});
    if (!distances.empty()) report.scores.back().lpips = at::cat(distances, 1)[index].mean().item<double>();
  }
  return report;
}

}  // namespace dcts
