#pragma once

// Photos with known faces and known damage.

#include <QImage>
#include <span>

#include "photo/face_data.h"

namespace dcts {

struct PlacedFace {
  QImage aligned;  ///< a square in FFHQ's framing
  FaceFrame frame;
};

struct Wear {
  double blur = 0;       ///< a Gaussian's σ in pixels
  double noise = 0;      ///< in levels, white and apart in each channel
  int quality = 0;       ///< of JPEG; 0 for none
  double grainSize = 0;  ///< above 0, the noise is gray and smoothed by a Gaussian of this σ, as film's is
  Image shake = {};
};

/// The faces on a backdrop of shades and boxes.
QImage sceneOf(QSize size, std::span<const PlacedFace> faces, int seed = 0);
QImage worn(const QImage& photo, const Wear& wear, int seed = 0);
/// Where the eyes and the mouth of an average face lie in its frame.
FacePoints pointsOf(const FaceFrame& frame);
/// Over the middle of the frame, `share` of its side wide. It is 80 dB where nothing differs.
double psnrIn(const FaceFrame& frame, double share, const QImage& photo, const QImage& truth);

}  // namespace dcts
