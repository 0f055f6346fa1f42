#include "engine/metrics/lpips.h"

#include "base/error.h"
#include "base/metrics.h"
#include "engine/metrics/vgg.h"

namespace dcts {

struct Lpips::Network {
  Network(const std::filesystem::path& backbone, const std::filesystem::path& linear)
      : vgg(backbone, ops), channelWeights(readLpipsWeights(linear, at::kCPU)) {}

  NetworkOps ops{at::kCPU, at::kFloat};
  Vgg16 vgg;
  std::vector<Tensor> channelWeights;
};

Lpips::Lpips(const std::filesystem::path& backbone, const std::filesystem::path& linear)
    : network_(std::make_unique<Network>(backbone, linear)) {}

Lpips::~Lpips() = default;

double Lpips::distance(const Image& image, const Image& truth, const std::stop_token& stop) const try {
  requireSameShape(image, truth);
  const c10::InferenceMode noGradients;
  return computeLpips(network_->vgg, network_->channelWeights, toTensor(image), toTensor(truth), stop)
      .item<double>();
} catch (const c10::Error& error) {
  throw Error(text("Cannot compute LPIPS: ", summarizeError(error), "."));
}

}  // namespace dcts
