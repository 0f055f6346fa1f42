#pragma once

#include <optional>
#include <stop_token>

#include "photo/face_canvas.h"
#include "photo/face_data.h"

namespace dcts {

struct BlendedFace {
  FaceFrame frame;
  std::shared_ptr<const FaceLayer> layer;  ///< null for a face that stays as it is
};

struct Blend {
  std::vector<BlendedFace> faces;
  double strength = 1;
  int enlargement = 1;
  std::optional<PhotoColour> stretch = {};
};

/// As x, y, width and height, the photo's pixels that a face can change.
std::array<int, 4> changedPixels(const FaceFrame& frame, int photoWidth, int photoHeight);
/// The face as it lies in a copy of the photo that is scaled by these factors.
BlendedFace reducedFace(const BlendedFace& face, double scaleX, double scaleY);
/// Fills `result` with the photo from (left, top) on, with the faces blended in, and enlarged. The two are
/// laid out alike, except that a gray photo may have an opaque colour result of its depth.
void blendFaces(const PixelView& photo, const Blend& blend, int left, int top, const PixelView& result,
                const std::stop_token& stop);

}  // namespace dcts
