#include "engine/training/compact_objective.h"

#include "engine/priors/colour_basis.h"
#include "engine/priors/spectra.h"
#include "engine/training/augment.h"
#include "engine/training/noise_spectra.h"

namespace dcts {
namespace {

/// Returns each sample's squared error, divided by the Gaussian estimate's expected squared error.
Tensor computeRelativeLoss(const CompactNet::Output& output, const Tensor& z) {
  return (output.denoised - z).square().mean({1, 2, 3}) / output.gaussianError.square().mean({1, 2, 3});
}

}  // namespace

CompactObjective::CompactObjective(const ObjectiveContext& context, Weights& weights)
    : Objective(context.request, {.batchSize = context.tuned.device().is_cuda() ? 64 : 8,
                                  .learningRate = 0.007,
                                  .decayFraction = 1}),
      differentiable_(context.differentiable),
      tuned_(context.tuned),
      options_(context.request.compact) {
  constexpr int kMaxValidationCount = 128;
  const bool hasWeights = !weights.tensors.empty();
  if (hasWeights) shape_ = CompactShape::of(weights);
  shape_.unet = applyShapeOptions(shape_.unet, context.request);
  if (!context.resumed && options_.colouredFraction > 0) shape_.colouredNoise = true;
  shape_.writeTo(weights);
  shape_ = CompactShape::of(weights);  // validates the ranges

  const FaceDataset dataset(context.request.faces);
  trainingFaces_ = at::stack(dataset.training).to(tuned_.device());
  validationFaces_ = at::stack(dataset.validation).slice(0, 0, kMaxValidationCount).to(tuned_.device());
  if (!hasWeights) GaussianFaces::fit(trainingFaces_, weights);
  // A new block starts as the identity, so a trained prior can gain blocks.
  Layers layers(weights, *differentiable_.network, Layers::Missing::Untrained);
  const CompactNet net(layers, *differentiable_.signal, shape_);
  layers.expectAllUsed();
}

Tensor CompactObjective::computeLoss(Weights& weights) {
  const int batchSize = getHyperparameters().batchSize;
  const auto options = at::device(tuned_.device());
  const Tensor indices = at::randint(trainingFaces_.size(0), {batchSize}, options.dtype(at::kLong));
  const auto [z, labels] = augment(convertToSigned(trainingFaces_.index({indices})), options_.augmentation);
  // Stratified sampling: one σ from each of `batchSize` equally likely ranges.
  const Tensor quantile = (at::arange(batchSize, options) + at::rand({batchSize}, options)) / batchSize;
  const double logRange = std::log(CompactNet::kMostSigma / CompactNet::kLeastSigma);
  const Tensor sigma = CompactNet::kLeastSigma * (logRange * quantile.pow(options_.sigmaExponent)).exp();
  Tensor variance = perSample(sigma.square(), z), noise = at::randn_like(z);
  if (shape_.colouredNoise) {
    const Tensor isColoured = at::rand_like(variance) < options_.colouredFraction;
    variance = 1 / (1 / variance + isColoured * randomPrecisions(batchSize, z.device()));
    noise =
        mixChannels(colourBasis(z.device()).t(), filtered(*differentiable_.signal, noise, variance.sqrt()));
  } else {
    noise *= variance.sqrt();
  }

  Layers layers(weights, *differentiable_.network);
  const CompactNet net(layers, *differentiable_.signal, shape_);
  return computeRelativeLoss(net.run(z + noise, variance, labels, options_.dropout), z).mean();
}

TrainingReport CompactObjective::validate(Weights& weights) const {
  Layers layers(weights, *tuned_.network);
  const CompactNet net(layers, *tuned_.signal, shape_);
  const auto computePsnrAndLoss = [&](const Tensor& faces, double sigma) {
    std::vector<Tensor> errors, losses;
    for (const Tensor& batch : faces.split(getHyperparameters().batchSize)) {
      const Tensor z = convertToSigned(batch);
      const Tensor variance = at::full({z.size(0), 1, 1, 1}, sigma * sigma, z.options());
      const Tensor noise = tuned_.signal->noise(z.sizes(), {Purpose::Scoring, 0, uint32_t(errors.size())});
      const auto output =
          net.run(z + sigma * noise, variance, z.new_zeros({z.size(0), CompactNet::kLabels}), 0);
      errors.push_back((output.denoised - z).square().mean({1, 2, 3}) / 4);
      losses.push_back(computeRelativeLoss(output, z));
    }
    return std::pair(-10 * at::cat(errors).log10().mean().item<double>(),
                     at::cat(losses).mean().item<double>());
  };
  constexpr std::array kSigmas{0.05, 0.2, 1.0, 5.0};
  const Tensor trainingSubset = trainingFaces_.slice(0, 0, validationFaces_.size(0));
  TrainingReport report;
  for (const double sigma : kSigmas) {
    const auto [psnr, loss] = computePsnrAndLoss(validationFaces_, sigma);
    report.levels.push_back({sigma, psnr, computePsnrAndLoss(trainingSubset, sigma).first});
    report.loss += loss / kSigmas.size();
  }
  return report;
}

}  // namespace dcts
