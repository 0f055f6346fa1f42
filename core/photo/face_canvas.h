#pragma once

#include <memory>
#include <stop_token>

#include "base/measurement.h"
#include "photo/face_data.h"
#include "photo/pixel_view.h"

namespace dcts {

struct FaceLayer;

enum class FaceColour {
  Restored,  ///< the photo's own colour, cleaned
  Kept,      ///< the tone of a monochrome photo
  Added,     ///< the prior's
};

/// An aligned face with its margin, kCanvasSide pixels wide. Samples are applied to it in turn, and it then
/// becomes a change to the photo's pixels.
class FaceCanvas {
 public:
  /// `photo` and `face` outlive it. Throws UsageError for a degradation out of range, and Error if the frame
  /// lies outside the photo.
  FaceCanvas(const PixelView& photo, const PhotoFace& face, FaceColour colour);
  ~FaceCanvas();

  /// From 0 if the measured grain could be skin texture, to 1 if it is plainly noise.
  double getNoiseConfidence() const;

  /// The face as a measurement of the composed operator. Unspecified noise is measured in the photo.
  Measurement measureFace() const;
  /// Applies the prior's `sample` for measureFace(): in full to scratches and added colour, and by `amount`,
  /// from 0 to 1, elsewhere. Returns the normalized residual, about 1 if the degradation explains the photo.
  double applyPriorSample(const Measurement& measurement, const Image& sample, double amount);

  /// The canvas in RGB, as y for the conditional network.
  Image getImage() const;
  /// Applies the conditional network's `sample` for getImage(), unless it shows the face to be clean. Returns
  /// the fraction of the features' mid-frequency power that y does not explain.
  double applyLearnedSample(const Image& sample);

  /// Returns null if nothing changes.
  std::shared_ptr<const FaceLayer> buildLayer(const std::stop_token& stop) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace dcts
