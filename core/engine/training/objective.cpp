#include "engine/training/objective.h"

namespace dcts {

FaceDataset::FaceDataset(const std::vector<Picture>& faces) {
  const size_t validationInterval = std::min<size_t>(40, faces.size());
  for (size_t i = 0; i < faces.size(); ++i)
    ((i + 1) % validationInterval == 0 ? validation : training).push_back(viewPixels(faces[i]));
}

Tensor viewPixels(const Picture& face) {
  return at::from_blob(const_cast<uint8_t*>(face.rgb.data()), {face.height, face.width, 3}, at::kByte)
      .permute({2, 0, 1});
}

Tensor convertToSigned(const Tensor& bytes) {
  return bytes.to(at::kFloat, false, false, at::MemoryFormat::Contiguous).div_(127.5).sub_(1);
}

UnetShape applyShapeOptions(UnetShape shape, const TrainingRequest& request) {
  if (!request.widths.empty()) shape.widths = request.widths;
  const auto setBlocks = [&](std::vector<int>& blocks, const std::vector<int>& requested) {
    blocks.resize(shape.widths.size(), 1);
    if (!requested.empty()) blocks = requested;
  };
  setBlocks(shape.blocksDown, request.blocksDown);
  setBlocks(shape.blocksUp, request.blocksUp);
  shape.firstAttentionLevel = request.firstAttentionLevel.value_or(shape.firstAttentionLevel);
  shape.patch = request.patch.value_or(shape.patch);
  return shape;
}

}  // namespace dcts
