#pragma once

#include <gtest/gtest.h>

#include <numbers>

#include "base/error.h"
#include "io/qt_types.h"
#include "jobs/face.h"
#include "jobs/photo/restore_face.h"
#include "scene.h"

namespace dcts {

inline constexpr double kDegree = std::numbers::pi / 180;

inline PlacedFace sampleIn(int sample, const FaceFrame& frame) {
  return {toQImage(samples().at(sample).image), frame};
}

/// The first sample, tilted, in the middle of a photo a little larger than its frame.
struct Portrait {
  explicit Portrait(double side, int sample = 0)
      : frame{{side * 0.8, side * 0.7}, side, 20 * kDegree},
        truth(sceneOf({int(side * 1.6), int(side * 1.4)}, std::array{sampleIn(sample, frame)})) {}

  PhotoFace makeFace(const FaceDegradation& degradation = {}) const {
    return {.points = pointsOf(frame), .degradation = degradation};
  }
  /// In dB, from brows to chin.
  double gain(const QImage& before, const QImage& after) const {
    return psnrIn(frame, 0.6, after, truth) - psnrIn(frame, 0.6, before, truth);
  }

  FaceFrame frame;
  QImage truth;
};

inline Engine& getEngine() {
  static Engine engine({.device = Device::Cpu});
  return engine;
}

inline RestoredFace restored(const QImage& photo, const PhotoFace& face, const PhotoOptions& options = {}) {
  return restoreFace(getEngine(), photo, {face, options}).restored;
}

inline QImage restoredPhoto(const QImage& photo, const PhotoFace& face, const PhotoOptions& options = {}) {
  return composePhoto(photo, std::array{restored(photo, face, options)}, options);
}

/// Each pixel's colour through `change`.
template <class Change>
QImage recoloured(QImage photo, const Change& change) {
  for (int y = 0; y < photo.height(); ++y)
    for (int x = 0; x < photo.width(); ++x) photo.setPixel(x, y, change(photo.pixel(x, y)));
  return photo;
}

inline QImage grayOf(const QImage& photo) {
  return recoloured(photo, [](QRgb c) {
    const int luma = qRound(0.299 * qRed(c) + 0.587 * qGreen(c) + 0.114 * qBlue(c));
    return qRgb(luma, luma, luma);
  });
}

/// The same pixels as one channel. Qt's own conversion goes through linear light.
inline QImage singleChannel(const QImage& gray) {
  QImage result(gray.size(), QImage::Format_Grayscale8);
  for (int y = 0; y < gray.height(); ++y)
    for (int x = 0; x < gray.width(); ++x) result.scanLine(y)[x] = uchar(qGreen(gray.pixel(x, y)));
  return result;
}

inline QRgb pixelAt(const QImage& photo, Spot spot) {
  return photo.pixel(int(spot.x), int(spot.y));
}

}  // namespace dcts
