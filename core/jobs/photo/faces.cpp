#include "io/qt_types.h"
#include "jobs/photo/photo.h"
#include "jobs/photo/pixel_formats.h"
#include "photo/align.h"
#include "photo/blend.h"
#include "photo/find.h"
#include "photo/tone.h"

namespace dcts {

PhotoColour estimateColour(const QImage& photo) {
  return estimateTone(viewOf(plainPixels(photo)));
}

std::vector<PhotoFace> findFaces(const QImage& photo, const std::stop_token& stop) {
  return locateFaces(viewOf(plainPixels(photo)), Search::Thorough, stop);
}

QImage alignedFace(const QImage& photo, const FacePoints& points, int side) {
  return toQImage(alignFace(viewOf(plainPixels(photo)), frameOf(points)))
      .scaled(side, side, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
}

QRect faceBounds(const QImage& photo, const FacePoints& points) {
  const auto [x, y, width, height] = changedPixels(frameOf(points), photo.width(), photo.height());
  return {x, y, width, height};
}

}  // namespace dcts
