#include "engine/priors/patch_unet.h"

#include <nlohmann/json.hpp>

namespace dcts {
namespace {

constexpr int kOctaveCount = 5;

Tensor splitIntoPatches(const Tensor& image, int patch) {
  const int64_t batch = image.size(0), rows = image.size(2) / patch, columns = image.size(3) / patch;
  return image.reshape({batch, -1, rows, patch, columns, patch})
      .permute({0, 2, 4, 1, 3, 5})
      .reshape({batch, rows, columns, -1})
      .permute({0, 3, 1, 2});
}

Tensor joinPatches(const Tensor& patches, int patch) {
  return patches.unflatten(1, {-1, patch, patch})
      .permute({0, 1, 4, 2, 5, 3})
      .reshape({patches.size(0), -1, patches.size(2) * patch, patches.size(3) * patch});
}

}  // namespace

UnetShape UnetShape::parseJson(const nlohmann::json& json) {
  UnetShape shape{json.at("widths"), json.at("blocks_down"), json.at("blocks_up"),
                  json.at("first_attention_level"), json.value("patch", 4)};
  const size_t levels = shape.widths.size();
  const auto isWidth = [](int width) { return width >= 8 && width <= 1024 && width % 8 == 0; };
  const auto isCount = [](int blocks) { return blocks >= 1 && blocks <= 16; };
  if (levels < 1 || levels > 5 || shape.blocksDown.size() != levels || shape.blocksUp.size() != levels ||
      !std::ranges::all_of(shape.widths, isWidth) || !std::ranges::all_of(shape.blocksDown, isCount) ||
      !std::ranges::all_of(shape.blocksUp, isCount))
    throw Error(
        "a network has 1 to 5 levels, each with a width of 8 to 1024 in steps of 8, and 1 to 16 "
        "blocks each way");
  if (shape.patch != 2 && shape.patch != 4) throw Error("a network's patches are 2 or 4 pixels wide");
  return shape;
}

nlohmann::json UnetShape::toJson() const {
  return {{"widths", widths},
          {"blocks_down", blocksDown},
          {"blocks_up", blocksUp},
          {"patch", patch},
          {"first_attention_level", firstAttentionLevel}};
}

PatchUnet::PatchUnet(Layers& layers, const UnetShape& shape, int inputChannels, bool hasDetailHead)
    : ops_(layers.ops()),
      patch_(shape.patch),
      // Computed on the device: a recorded training step constructs this, and cannot upload.
      embedFirst_(layers.linear("embed.0", 1 + 2 * kOctaveCount + kLabelCount, kEmbeddingSize)),
      embedSecond_(layers.linear("embed.1", kEmbeddingSize, kEmbeddingSize)) {
  const int count = int(shape.widths.size());
  const ConvShape head{
      .in = shape.widths[0], .out = 3 * patch_ * patch_, .bias = false, .startsAtZero = true};
  for (int i = 0; i < count; ++i) {
    const std::string name = text("level.", i);
    const int width = shape.widths[i], size = kFaceSide / patch_ >> i;
    Level& level = levels_.emplace_back();
    if (i == 0) {
      level.enter = layers.conv("stem", {inputChannels * patch_ * patch_, width, 1});
      level.leave = layers.conv("head", head);
    } else {
      level.enter = layers.conv(name + ".enter", {shape.widths[i - 1], width, 2, ConvKind::Down, false});
      level.leave =
          layers.conv(name + ".leave", {width, 4 * shape.widths[i - 1], 1, ConvKind::Shuffled, false, true});
    }
    if (size == 16) level.position = layers.tensor("position", {1, width, size, size}, 0, 0.1);
    const bool attention = i >= shape.firstAttentionLevel;
    level.down = loadBlocks(layers, name + ".down", width, shape.blocksDown[i], attention);
    level.up = loadBlocks(layers, name + ".up", width, shape.blocksUp[i], attention && i + 1 < count);
  }
  if (hasDetailHead) detailHead_ = layers.conv("detail_head", head);
  modulation_.seal();
}

std::vector<PatchUnet::Block> PatchUnet::loadBlocks(Layers& layers, const std::string& name, int width,
                                                    int count, bool attention) {
  std::vector<Block> blocks;
  for (int i = 0; i < count; ++i) {
    const std::string block = text(name, ".", i);
    blocks.push_back(
        {layers.conv(block + ".first", {.in = width, .out = width, .bias = false}),
         layers.conv(block + ".second", {.in = width, .out = width, .bias = false, .startsAtZero = true}),
         modulation_.add(layers.linear(block + ".modulation", kEmbeddingSize, 2 * width, true)),
         attention && i == 0 ? std::optional(Attention::load(layers, block, width)) : std::nullopt});
  }
  return blocks;
}

Features PatchUnet::runBlocks(std::span<const Block> blocks, Features x, const Tensor& modulation,
                              double dropout) const {
  for (const Block& block : blocks) {
    Features h = ops_.activate(block.first(x, {.transient = true}), {.scale = block.slot.scale(modulation),
                                                                     .shift = block.slot.shift(modulation)});
    if (dropout > 0) h.values = at::dropout(h.values, dropout, true);
    x = block.second(h, {.add = &x, .normalized = block.attention.has_value()});
    if (block.attention) x = (*block.attention)(ops_, x, false);
  }
  return x;
}

Tensor PatchUnet::encodeNoiseLevel(const Tensor& sigma, const Tensor& labels) {
  const Tensor t = sigma.log().unsqueeze(1) / 4;
  const Tensor angles = t * at::logspace(0, kOctaveCount - 1, kOctaveCount, 2, t.options());
  return at::cat({t, angles.sin(), angles.cos(), labels}, 1);
}

Tensor PatchUnet::embedNoiseLevel(const Tensor& sigma, const Tensor& labels) const {
  return embedFirst_(encodeNoiseLevel(sigma, labels));
}

PatchUnet::Output PatchUnet::runNetwork(const Tensor& input, const Tensor& embedding, double dropout) const {
  const Tensor modulation = modulation_(embedSecond_(at::silu(embedding)));
  std::vector<Features> skips{ops_.enter(splitIntoPatches(input, patch_))};
  for (size_t i = 0; i < levels_.size(); ++i) {
    const Level& level = levels_[i];
    std::optional<Features> position;
    if (level.position.defined()) {
      const int64_t margin = (input.size(3) / patch_ >> i) / 2 - level.position.size(3) / 2;
      position =
          ops_.enter(margin == 0 ? level.position
                                 : at::replication_pad2d(level.position, {margin, margin, margin, margin}));
    }
    skips.push_back(runBlocks(level.down, level.enter(skips.back(), {.add = position ? &*position : nullptr}),
                              modulation, i > 0 ? dropout : 0));
  }
  Features h = skips.back();
  for (size_t i = levels_.size() - 1; i > 0; --i)
    h = levels_[i].leave(runBlocks(levels_[i].up, h, modulation, dropout), {.add = &skips[i]});

  const auto applyHead = [&](const Conv& head, const Features& features) {
    return joinPatches(ops_.leave(head(features), 3 * patch_ * patch_), patch_);
  };
  const std::span<const Block> blocks = levels_[0].up;
  h = runBlocks(detailHead_ ? blocks.first(1) : blocks, h, modulation, 0);
  return {applyHead(levels_[0].leave, h),
          detailHead_ ? applyHead(detailHead_, runBlocks(blocks.subspan(1), h, modulation, 0)) : Tensor()};
}

}  // namespace dcts
