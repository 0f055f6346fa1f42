#include "engine/training/dinov2.h"

#include <format>
#include <ranges>

namespace dcts {
namespace {

constexpr int64_t kDinoPatchSize = 14, kDinoHeadWidth = 64, kDinoBlockCount = 9, kDinoStoredGridSize = 37;

/// `qkv` is [B, tokens, 3·C], with the channels ordered [q, k, v][head][depth].
Tensor applySelfAttention(const Tensor& qkv) {
  const auto parts = qkv.unflatten(2, {3, -1, kDinoHeadWidth}).permute({2, 0, 3, 1, 4}).unbind();
  return at::scaled_dot_product_attention(parts[0], parts[1], parts[2]).transpose(1, 2).flatten(2);
}

}  // namespace

Dinov2::Dinov2(Layers& layers, int imageSize)
    : normalize_(layers.ops().device()),
      precision_(layers.ops().precision()),
      gridSize_(imageSize / kDinoPatchSize) {
  const std::string classTokenName = "embeddings.cls_token";
  if (!layers.weights().tensors.contains(classTokenName))
    throw Error("it lacks the tensor " + classTokenName);
  const int width = int(layers.weights().tensors.at(classTokenName).numel());
  classToken_ = layers.tensor(classTokenName, {1, 1, width}, 0, 1);

  const Tensor positions = layers.tensor("embeddings.position_embeddings",
                                         {1, 1 + kDinoStoredGridSize * kDinoStoredGridSize, width}, 0, 1);
  const Tensor grid = positions.slice(1, 1).mT().unflatten(2, {kDinoStoredGridSize, kDinoStoredGridSize});
  positionEmbedding_ = at::cat(
      {positions.slice(1, 0, 1), at::upsample_bicubic2d(grid, {gridSize_, gridSize_}, false).flatten(2).mT()},
      1);

  const auto cast = [&](const Linear& linear) {
    return Linear{linear.weight.to(precision_), linear.bias.to(precision_)};
  };
  const std::string projection = "embeddings.patch_embeddings.projection";
  patchEmbedding_ = cast(
      {layers.tensor(projection + ".weight", {width, 3, kDinoPatchSize, kDinoPatchSize}, 0, 0).flatten(1),
       layers.tensor(projection + ".bias", {width}, 0, 0)});
  for (int i = 0; i < kDinoBlockCount; ++i) {
    const std::string block = std::format("encoder.layer.{}.", i);
    const auto loadSublayer = [&](int number, const Linear& input, const Linear& output) {
      const GroupNorm norm = layers.norm(std::format("{}norm{}", block, number), width, 1);
      return Sublayer{norm.weight, norm.bias, cast(input), cast(output),
                      layers.tensor(std::format("{}layer_scale{}.lambda1", block, number), {width}, 0, 0)};
    };
    const auto loadAttention = [&](const char* name) {
      return layers.linear(std::format("{}attention.{}", block, name), width, width);
    };
    const Linear q = loadAttention("attention.query"), k = loadAttention("attention.key"),
                 v = loadAttention("attention.value");
    blocks_.push_back(
        {loadSublayer(1, {at::cat({q.weight, k.weight, v.weight}), at::cat({q.bias, k.bias, v.bias})},
                      loadAttention("output.dense")),
         loadSublayer(2, layers.linear(block + "mlp.fc1", width, 4 * width),
                      layers.linear(block + "mlp.fc2", 4 * width, width))});
  }
}

std::vector<Tensor> Dinov2::extractFeatures(const Tensor& images) const {
  const int64_t size = gridSize_ * kDinoPatchSize, offset = (images.size(2) - size) / 2;
  const Tensor crop = normalize_(images).narrow(2, offset, size).narrow(3, offset, size);
  const Tensor patches = at::pixel_unshuffle(crop, kDinoPatchSize).flatten(2).mT().to(precision_);
  Tensor x =
      at::cat({classToken_.expand({images.size(0), 1, -1}), patchEmbedding_(patches).to(at::kFloat)}, 1) +
      positionEmbedding_;
  const auto applySublayer = [&](const Sublayer& layer, const auto& function) {
    const Tensor normalized = at::layer_norm(x, x.size(2), layer.normWeight, layer.normBias, 1e-6);
    x = x + layer.scale * layer.output(function(layer.input(normalized.to(precision_))));
  };
  std::vector<Tensor> features;
  for (const auto& [index, block] : std::views::enumerate(blocks_)) {
    applySublayer(block.attention, applySelfAttention);
    applySublayer(block.mlp, [](const Tensor& hidden) { return at::gelu(hidden); });
    if (index % 3 != 2) continue;
    const Tensor tokens = x.slice(1, 1);
    features.push_back((tokens - tokens.mean(1, true)).mT().unflatten(2, {gridSize_, gridSize_}));
  }
  return features;
}

}  // namespace dcts
