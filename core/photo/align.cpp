#include "photo/align.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "photo/face_grid.h"
#include "photo/find.h"

namespace dcts {
namespace {

PixelView pixelsOf(const Picture& picture) {
  return {const_cast<uint8_t*>(picture.rgb.data()), picture.width, picture.height, size_t(3) * picture.width};
}

Picture pictureFrom(const cv::Mat& rgb) {
  return {rgb.rows, rgb.cols, {rgb.datastart, rgb.dataend}};
}

/// Whether `frame` is the whole photo, to within the landmarks' error.
bool isAligned(const Picture& photo, const FaceFrame& frame) {
  constexpr double kMaxShift = 0.04, kMaxLogScale = 0.12, kMaxAngle = 0.07;
  const double size = photo.width;
  return photo.width == photo.height &&
         std::hypot(frame.centre.x / size - 0.5, frame.centre.y / size - 0.5) < kMaxShift &&
         std::abs(std::log(frame.side / size)) < kMaxLogScale &&
         std::abs(std::sin(frame.angle / 2)) < kMaxAngle / 2;
}

}  // namespace

Picture alignFace(const PixelView& photo, const FaceFrame& frame) {
  const Planes3 canvas = FaceGrid(photo, frame).canvas();
  cv::Mat mixed, rgb, bytes;
  cv::merge(std::vector<cv::Mat>(canvas.begin(), canvas.end()), mixed);
  cv::transform(mixed(kFaceOnCanvas), rgb, toLumaChroma().inv());
  rgb.convertTo(bytes, CV_8U);
  return pictureFrom(bytes);
}

std::optional<Picture> alignLargestFace(const Picture& photo) {
  const std::vector<PhotoFace> faces = locateFaces(pixelsOf(photo), Search::UntilFound);
  if (faces.empty()) return {};
  const auto merit = [](const PhotoFace& face) {
    return std::pair(face.confidence >= 0.5, frameOf(face.points).side);
  };
  const FaceFrame frame = frameOf(std::ranges::max(faces, {}, merit).points);
  return isAligned(photo, frame) ? centralSquare(photo) : alignFace(pixelsOf(photo), frame);
}

Picture centralSquare(const Picture& photo) {
  const int side = std::min(photo.height, photo.width);
  const cv::Rect square((photo.width - side) / 2, (photo.height - side) / 2, side, side);
  cv::Mat face;
  cv::resize(matOf(pixelsOf(photo))(square), face, {kFaceSide, kFaceSide}, 0, 0,
             side > kFaceSide ? cv::INTER_AREA : cv::INTER_CUBIC);
  return pictureFrom(face);
}

}  // namespace dcts
