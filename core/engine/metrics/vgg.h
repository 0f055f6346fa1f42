#pragma once

#include <span>
#include <stop_token>

#include "engine/backends/network_ops.h"
#include "engine/formats/weights.h"

namespace dcts {

/// Maps RGB images from [-1, 1] to the input distribution of networks that were trained on ImageNet.
class ImageNetNormalization {
 public:
  explicit ImageNetNormalization(at::Device device)
      : mean_(at::tensor({0.485F, 0.456F, 0.406F}).view({3, 1, 1}).to(device)),
        std_(at::tensor({0.229F, 0.224F, 0.225F}).view({3, 1, 1}).to(device)) {}

  Tensor operator()(const Tensor& images) const { return (images * 0.5 + 0.5 - mean_) / std_; }

 private:
  Tensor mean_, std_;
};

/// Returns float32 `features`, [B, C, H, W], divided by √(`epsilon` + the sum of squares over C).
Tensor normalizeChannels(const Tensor& features, double epsilon);

/// The frozen convolutions of VGG16, with average pooling as in the paper's LPIPS. Gradients flow to the
/// input.
class Vgg16 {
 public:
  /// `file` contains torchvision's "features.N" layers. `ops` outlives this. Throws Error.
  Vgg16(const std::filesystem::path& file, NetworkOps& ops);

  /// Returns the output of each of the five stages for RGB `images` in [-1, 1]. Throws Stopped once `stop` is
  /// requested.
  std::vector<Tensor> extractFeatures(const Tensor& images, const std::stop_token& stop = {}) const;

 private:
  ImageNetNormalization normalize_;
  NetworkOps& ops_;
  std::vector<std::vector<Conv>> stages_;
};

/// Returns LPIPS's channel weights for each stage of VGG16, as [C, 1, 1]. Throws Error.
std::vector<Tensor> readLpipsWeights(const std::filesystem::path& file, at::Device device);

/// Returns the LPIPS score of each image against its reference, [B], with clamped inputs.
Tensor computeLpips(const Vgg16& vgg, std::span<const Tensor> channelWeights, const Tensor& images,
                    const Tensor& references, const std::stop_token& stop = {});

}  // namespace dcts
