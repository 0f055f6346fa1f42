#include "engine/priors/compact_net.h"

#include "engine/formats/json.h"
#include "engine/priors/spectra.h"

namespace dcts {
namespace {

constexpr const char* kShapeKey = "dcts.compact";
constexpr int kShapeVersion = 1;

}  // namespace

bool CompactShape::describes(const Weights& weights) {
  return weights.metadata.contains(kShapeKey);
}

CompactShape CompactShape::of(const Weights& weights) {
  if (!describes(weights)) throw Error("it is not a compact prior");
  try {
    const auto json = parseJson(weights.metadata.at(kShapeKey));
    if (json.at("version") != kShapeVersion) throw Error("it was made by a later release of this program");
    return {UnetShape::parseJson(json), json.value("coloured_noise", false)};
  } catch (const nlohmann::json::exception&) {
    throw Error("its description of the network is damaged");
  }
}

void CompactShape::writeTo(Weights& weights) const {
  nlohmann::json json = unet.toJson();
  json.update({{"version", kShapeVersion}, {"coloured_noise", colouredNoise}});
  weights.metadata[kShapeKey] = json.dump();
}

CompactNet::CompactNet(Layers& layers, SignalOps& signal, const CompactShape& shape)
    : signal_(signal), gaussian_(layers, signal), unet_(layers, shape.unet, 6, false) {
  if (!shape.colouredNoise) return;
  summary_.emplace(gaussian_.power());
  embedTraits_ = layers.tensor("embed.traits", {NoiseSummary::kTraits, PatchUnet::kEmbeddingSize}, 0, 0);
}

CompactNet::Output CompactNet::run(const Tensor& x, const Tensor& variance, const Tensor& labels,
                                   double dropout, const Tensor& guidance) const {
  const bool white = variance.size(3) == 1;
  const auto noise =
      white ? NoiseSummary::Summary{variance.flatten().sqrt(), {}, {}} : summary_.value()(variance);
  Tensor embedding = unet_.embedNoiseLevel(noise.sigma.clamp(kLeastSigma, kMostSigma), labels);
  if (!white) embedding = at::addmm(embedding, noise.traits, embedTraits_);

  const GaussianFaces::Estimate gaussian = gaussian_(x, variance);
  Tensor change = unet_.runNetwork(gaussian.views, embedding, dropout).image;
  if (!white) change = filtered(signal_, change, noise.leeway);  // what x shows plainly stays as it is
  const Tensor reach = guidance.defined() ? gaussian.error * (1 + guidance) : gaussian.error;
  return {gaussian_.toRgb(at::addcmul(gaussian.views.narrow(1, 0, 3), reach, change)), gaussian.error};
}

Tensor CompactNet::operator()(const Tensor& x, const Tensor& sigma) const {
  return coloured(x, perSample(sigma.square(), x), {});
}

Tensor CompactNet::coloured(const Tensor& x, const Tensor& variance, const Tensor& guidance) const {
  return run(x, variance, x.new_zeros({x.size(0), kLabels}), 0, guidance).denoised;
}

void CompactNet::checkSize(int height, int width) const {
  if (height != kFaceSide || width != kFaceSide)
    throw Error(text("The compact prior takes ", kFaceSide, "×", kFaceSide, " pictures, not ", width, "×",
                     height, "."));
}

}  // namespace dcts
