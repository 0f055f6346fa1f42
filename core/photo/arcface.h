#pragma once

// The paper's score for identity. Failures are thrown as Error.

#include <array>
#include <complex>
#include <filesystem>
#include <memory>
#include <optional>

#include "base/image.h"

namespace dcts {

/// The eyes, the tip of the nose and the corners of the mouth, each pair from the picture's left, as x + iy.
using FivePoints = std::array<std::complex<double>, 5>;

/// Returns the landmarks of an FFHQ-aligned face, or nullopt if `image` contains none.
std::optional<FivePoints> fivePointsOf(const Image& image);

/// A face recognizer in an ONNX file that takes 112×112 RGB crops, with values from 0 to 255. For one thread
/// at a time.
class ArcFace {
 public:
  explicit ArcFace(const std::filesystem::path& onnxFile);
  ~ArcFace();

  /// The cosine of two embeddings: 1 for the same face. Both pictures are cropped by `points`.
  double similarity(const Image& image, const Image& truth, const FivePoints& points);

 private:
  struct Network;
  std::unique_ptr<Network> network_;
};

}  // namespace dcts
