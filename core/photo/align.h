#pragma once

#include <optional>

#include "photo/face_data.h"
#include "photo/pixel_view.h"

namespace dcts {

/// The frame upright at 256×256. Beyond the photo's edges, its mirror image is taken.
Picture alignFace(const PixelView& photo, const FaceFrame& frame);
/// The largest face at 256×256, framed as FFHQ's are, or nothing if none is found. A photo that is
/// already framed so is only resized.
std::optional<Picture> alignLargestFace(const Picture& photo);
/// The central square at 256×256.
Picture centralSquare(const Picture& photo);

}  // namespace dcts
