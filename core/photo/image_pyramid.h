#pragma once

#include <opencv2/core.hpp>
#include <vector>

#include "photo/face_data.h"
#include "photo/pixel_view.h"

namespace dcts {

inline constexpr uint8_t kPaddingLevel = 128;

/// Antialiased 8-bit RGB views of a photo at any scale. The photo's pixels must outlive the pyramid.
class ImagePyramid {
 public:
  explicit ImagePyramid(const PixelView& photo);

  cv::Size getSize() const { return octaves_.front().size(); }
  /// Returns the photo reduced by `scale`, in (0, 1]. The result may alias the pyramid or the photo.
  cv::Mat3b resizePhoto(double scale) const;
  /// Returns `frame` upright at `size`×`size`. cv::BORDER_CONSTANT pads with kPaddingLevel.
  cv::Mat3b cropFrame(const FaceFrame& frame, int size, cv::BorderTypes border) const;

 private:
  /// Returns the index of the smallest octave with at least `scale` pixels per photo pixel, or 0.
  size_t selectOctave(double scale) const;
  cv::Mat3b convertToRgb8(cv::Mat pixels) const;

  std::vector<cv::Mat> octaves_;  ///< in the photo's pixel format, each half the size of the previous one
  bool blueFirst_;
};

}  // namespace dcts
