#pragma once

#include <nlohmann/json_fwd.hpp>

#include "engine/priors/layers.h"

namespace dcts {

/// One entry per level, from the finest down.
struct UnetShape {
  std::vector<int> widths;
  std::vector<int> blocksDown;
  std::vector<int> blocksUp;
  int firstAttentionLevel = 2;
  int patch = 4;  ///< the size of the pixel patches that the first level works on

  bool operator==(const UnetShape&) const = default;

  /// Throws Error for a value out of range, and nlohmann::json::exception for a missing or mistyped one.
  static UnetShape parseJson(const nlohmann::json& json);
  nlohmann::json toJson() const;
};

/// The U-Net of the bundled networks: residual blocks on pixel patches, modulated by the noise level.
class PatchUnet {
 public:
  /// The length of the per-sample label vector.
  static constexpr int kLabelCount = 10;
  static constexpr int kEmbeddingSize = 128;

  struct Output {
    Tensor image;   ///< float32 [B, 3, H, W]
    Tensor detail;  ///< the second head's, if there is one
  };

  /// With `hasDetailHead`, the first head reads the first level's first up block, and the second head its
  /// last.
  PatchUnet(Layers& layers, const UnetShape& shape, int inputChannels, bool hasDetailHead);

  /// The input of the embedding: ln σ, its sines and cosines, and the labels.
  static Tensor encodeNoiseLevel(const Tensor& sigma, const Tensor& labels);
  /// Embeds `sigma`, [B], and `labels`, [B, kLabelCount], as [B, kEmbeddingSize].
  Tensor embedNoiseLevel(const Tensor& sigma, const Tensor& labels) const;
  /// The input's height and width must be multiples of this.
  int getStride() const { return patch_ << (levels_.size() - 1); }
  /// `dropout` applies below the first level.
  Output runNetwork(const Tensor& input, const Tensor& embedding, double dropout = 0) const;

 private:
  struct Block {
    Conv first, second;
    Modulation::Slot slot;
    std::optional<Attention> attention;
  };

  struct Level {
    Conv enter;       ///< from the level above, or from the patches
    Conv leave;       ///< to the level above, or to the patches
    Tensor position;  ///< for an image of kFaceSide; a margin repeats its border
    std::vector<Block> down, up;
  };

  std::vector<Block> loadBlocks(Layers& layers, const std::string& name, int width, int count,
                                bool attention);
  Features runBlocks(std::span<const Block> blocks, Features x, const Tensor& modulation,
                     double dropout) const;

  NetworkOps& ops_;
  int patch_;
  Linear embedFirst_, embedSecond_;
  Modulation modulation_;
  std::vector<Level> levels_;
  Conv detailHead_;
};

}  // namespace dcts
