#include "engine/priors/conditional_net.h"

#include <format>

#include "engine/formats/json.h"

namespace dcts {
namespace {

constexpr const char* kConditionalKey = "dcts.conditional";
constexpr int kConditionalVersion = 1;

}  // namespace

bool ConditionalShape::isDescribedBy(const Weights& weights) {
  return weights.metadata.contains(kConditionalKey);
}

ConditionalShape ConditionalShape::readMetadata(const Weights& weights) try {
  if (!isDescribedBy(weights)) throw Error("it is not a conditional network");
  const auto json = parseJson(weights.metadata.at(kConditionalKey));
  if (json.at("version") != kConditionalVersion)
    throw Error("it was made by a later release of this program");
  return {UnetShape::parseJson(json)};
} catch (const nlohmann::json::exception&) {
  throw Error(text("its metadata ", kConditionalKey, " is corrupt"));
}

void ConditionalShape::writeMetadata(Weights& weights) const {
  nlohmann::json json = unet.toJson();
  json["version"] = kConditionalVersion;
  weights.metadata[kConditionalKey] = json.dump();
}

ConditionalNet::ConditionalNet(Layers& layers, const ConditionalShape& shape)
    : unet_(layers, shape.unet, 9, true) {}

ConditionalNet::Estimates ConditionalNet::estimateImage(const Tensor& x, const Tensor& sigma,
                                                        const Tensor& y) const {
  constexpr double kResidualStd = 0.12;   // of z - y
  constexpr double kMinInputGain = 0.25;  // keeps the noise visible at high σ
  const Tensor noiseStd = perSample(sigma, x),
               totalStd = (noiseStd.square() + kResidualStd * kResidualStd).sqrt();
  const Tensor signalFraction = kResidualStd / totalStd, outputGain = signalFraction * noiseStd;
  const Tensor residual = x - y, highPass = y - at::avg_pool2d(y, 3, 1, 1, false, false);
  const auto [mean, detail] = unet_.runNetwork(
      at::cat({2 * y, 10 * highPass, residual * (signalFraction.clamp_min(kMinInputGain) / totalStd)}, 1),
      unet_.embedNoiseLevel(sigma.clamp(kMinSigma, kMaxSigma),
                            x.new_zeros({x.size(0), PatchUnet::kLabelCount})));
  const Tensor estimate = y.addcmul(signalFraction.square(), residual).addcmul(outputGain, mean);
  return {estimate, estimate.addcmul(outputGain, detail)};
}

Tensor ConditionalNet::operator()(const Tensor& x, const Tensor& sigma) const {
  return estimateImage(x, sigma, x.clamp(-1, 1)).detailed.contiguous();
}

void ConditionalNet::checkSize(int height, int width) const {
  const int multiple = 2 * unet_.getStride();
  if (height != width || width % multiple != 0)
    throw Error(
        std::format("This conditional network takes square images whose size is a multiple of {}, got {}×{}.",
                    multiple, width, height));
}

}  // namespace dcts
