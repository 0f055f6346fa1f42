#include "photo/image_pyramid.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "photo/face_grid.h"

namespace dcts {

ImagePyramid::ImagePyramid(const PixelView& photo) : octaves_{matOf(photo)}, blueFirst_(photo.blueFirst) {
  constexpr int kMinOctaveSize = 16;
  while (std::min(octaves_.back().cols, octaves_.back().rows) >= 2 * kMinOctaveSize) {
    // Dropping an odd row or column keeps the ratio at exactly 2, which has a fast path.
    const cv::Size size = octaves_.back().size() / 2;
    cv::Mat octave;
    cv::resize(octaves_.back()(cv::Rect({}, size * 2)), octave, size, 0, 0, cv::INTER_AREA);
    octaves_.push_back(octave);
  }
}

size_t ImagePyramid::selectOctave(double scale) const {
  return size_t(std::clamp(std::floor(-std::log2(scale)), 0.0, double(octaves_.size() - 1)));
}

cv::Mat3b ImagePyramid::convertToRgb8(cv::Mat pixels) const {
  if (pixels.depth() != CV_8U) pixels.convertTo(pixels, CV_8U, 1.0 / 257);
  if (pixels.channels() == 3 && !blueFirst_) return pixels;
  const int colorConversion = blueFirst_ ? cv::COLOR_BGRA2RGB : cv::COLOR_RGBA2RGB;  // also for 3 channels
  cv::Mat3b rgb;
  cv::cvtColor(pixels, rgb, pixels.channels() == 1 ? cv::COLOR_GRAY2RGB : colorConversion);
  return rgb;
}

cv::Mat3b ImagePyramid::resizePhoto(double scale) const {
  const size_t index = selectOctave(scale);
  const double octaveScale = std::ldexp(scale, int(index));
  if (octaveScale == 1) return convertToRgb8(octaves_[index]);
  cv::Mat resized;
  cv::resize(octaves_[index], resized, {}, octaveScale, octaveScale, cv::INTER_AREA);
  return convertToRgb8(resized);
}

cv::Mat3b ImagePyramid::cropFrame(const FaceFrame& frame, int size, cv::BorderTypes border) const {
  constexpr double kAntialiasing = 0.75;  // bilinear sampling then reduces by at most 1.5
  const size_t index = selectOctave(kAntialiasing * size / frame.side);
  const double scale = std::ldexp(1.0, -int(index));
  const FaceFrame scaled{{frame.centre.x * scale, frame.centre.y * scale}, frame.side * scale, frame.angle};
  const cv::Rect region = boundsOf(scaled, octaves_[index].size(), 1.1);
  if (region.empty()) return cv::Mat3b::zeros(size, size);
  cv::Mat crop;
  cv::warpAffine(octaves_[index](region), crop,
                 frameToPhoto(scaled, size) - cv::Matx23d(0, 0, region.x, 0, 0, region.y), {size, size},
                 cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, border,
                 cv::Scalar::all(kPaddingLevel * (octaves_[index].depth() == CV_8U ? 1 : 257)));
  return convertToRgb8(crop);
}

}  // namespace dcts
