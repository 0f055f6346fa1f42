#pragma once

#include "engine/metrics/vgg.h"
#include "engine/priors/layers.h"

namespace dcts {

/// The first nine blocks of a frozen DINOv2 vision transformer (Oquab et al., 2023), with the tensor names of
/// facebook/dinov2-small. Gradients flow to the input.
class Dinov2 {
 public:
  /// Takes square images of `imageSize` pixels. Throws Error for a missing or misshapen tensor.
  Dinov2(Layers& layers, int imageSize);

  /// Returns the patch tokens of blocks 3, 6 and 9, less their mean over the image, as float32 [B, C, H/14,
  /// W/14]. `images` is RGB in [-1, 1], and is center-cropped to whole patches.
  std::vector<Tensor> extractFeatures(const Tensor& images) const;

 private:
  /// x + scale·output(f(input(norm(x)))), where f is attention or GELU.
  struct Sublayer {
    Tensor normWeight, normBias;
    Linear input, output;
    Tensor scale;
  };
  struct Block {
    Sublayer attention, mlp;
  };

  ImageNetNormalization normalize_;
  at::ScalarType precision_;
  int64_t gridSize_;
  Linear patchEmbedding_;
  Tensor classToken_, positionEmbedding_;
  std::vector<Block> blocks_;
};

}  // namespace dcts
