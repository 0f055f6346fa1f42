#pragma once

#include "photo/face_data.h"
#include "photo/planes.h"

namespace dcts {

inline const cv::Rect kFaceOnCanvas((kCanvasSide - kFaceSide) / 2, (kCanvasSide - kFaceSide) / 2, kFaceSide,
                                    kFaceSide);

/// The photo's pixels under a frame that is grown by `growth`. Empty if it lies outside.
cv::Rect boundsOf(const FaceFrame& frame, cv::Size photo, double growth = 1);
/// From a pixel's index in an upright picture of the frame, `side` wide, to the photo's pixel index.
cv::Matx23d frameToPhoto(const FaceFrame& frame, int side);
/// The inverse of FaceFrame::at().
cv::Point2d placeInFrame(const FaceFrame& frame, Spot spot);

/// Carries planes between the photo and a face's canvas. Scaling and turning are separate steps, so that
/// neither aliases.
class FaceGrid {
 public:
  /// Reads the canvas, with the scratches filled in smoothly. Throws Error if the frame lies outside the
  /// photo, or dwarfs it.
  FaceGrid(const PixelView& photo, const FaceFrame& frame, std::span<const Stroke> scratches = {});

  const FaceFrame& frame() const { return frame_; }
  /// The photo's pixels per pixel of the canvas.
  double step() const { return frame_.side / kFaceSide; }
  /// Upright. Beyond the photo's edges, its mirror image is taken.
  const Planes3& canvas() const { return canvas_; }
  /// At the face's size, 1 on each pixel that a scratch touches. Empty without scratches.
  const Plane& scratched() const { return scratched_; }
  /// What a plane of the canvas's or the face's size looks like on `region` of the photo, enlarged `zoom`
  /// times.
  Plane inPhoto(const Plane& plane, cv::Rect region, int zoom = 1) const;

 private:
  FaceFrame frame_;
  int unturnedSide_;    ///< of a square with the photo's axes and the canvas's scale that holds the canvas
  cv::Point2d corner_;  ///< of that square in the photo
  Planes3 canvas_;
  Plane scratched_;
};

}  // namespace dcts
