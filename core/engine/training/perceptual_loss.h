#pragma once

#include "engine/training.h"
#include "engine/training/dinov2.h"

namespace dcts {

/// Images and their feature maps, which are normalized over channels. A missing backbone has no maps.
struct BackboneFeatures {
  Tensor images;
  std::vector<Tensor> vgg = {}, dino = {};

  /// Returns pixel patches, VGG16's stages 2 to 4 and DINOv2's maps, each with a variance of about 1.
  std::vector<Tensor> makeDiscriminatorInputs() const;
};

/// LPIPS and a DINOv2 feature distance on crops of aligned faces, weighted toward the eyes and the mouth.
class PerceptualLoss {
 public:
  /// Reports each term that is omitted for lack of its file to `notify`. Throws Error.
  PerceptualLoss(const TrainingRequest::LossFiles& files, int cropSize, NetworkOps& ops,
                 const Notify& notify);

  /// `crops` is RGB in [-1, 1], [B, 3, cropSize, cropSize].
  BackboneFeatures extractFeatures(const Tensor& crops) const;
  /// `indices`, [2, cropSize], are the rows and the columns of the face that the crops contain.
  Tensor computeLoss(const BackboneFeatures& estimate, const BackboneFeatures& target,
                     const Tensor& indices) const;

  bool hasLpips() const { return !lpipsWeights_.empty(); }
  /// Returns the unweighted LPIPS metric of each image, [B]. Requires hasLpips().
  Tensor scoreLpips(const Tensor& images, const Tensor& references) const {
    return computeLpips(*vgg_, lpipsWeights_, images, references);
  }

 private:
  std::unique_ptr<Vgg16> vgg_;
  std::unique_ptr<Dinov2> dino_;
  std::vector<Tensor> lpipsWeights_;
  Tensor spatialWeights_;  ///< [1, kFaceSide, kFaceSide], with a mean of 1
};

}  // namespace dcts
