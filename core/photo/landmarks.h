#pragma once

// The bundled face detector and landmark network. The functions are thread-safe, and throw Error if a model
// file is missing or corrupt. The top left corner of an image is at (0, 0).

#include <array>
#include <optional>
#include <vector>

#include "photo/image_pyramid.h"

namespace dcts {

/// The width and height of the detector's input must be multiples of this.
inline constexpr int kDetectorAlignment = 32;

struct Detection {
  FaceFrame frame;  ///< approximate
  double logit = 0;
};

/// Returns the local maxima of the detector's logit that exceed `minLogit`. The detector responds to frames
/// of 20 to 130 pixels that are within 45° of upright.
std::vector<Detection> detectFaces(const cv::Mat3b& rgb, double minLogit);

struct Landmarks {
  /// The eye centers, the nose tip and the mouth corners. Each pair starts at the left of the upright face.
  std::array<Spot, 5> points;
  FaceFrame frame;
  double logit = 0;  ///< of the probability that this is a human face

  FacePoints getFacePoints() const;
};

/// Refines `frame` iteratively. Returns nullopt if the landmark network rejects it as a face, which it cannot
/// do in the first `warmupCount` iterations.
std::optional<Landmarks> fitLandmarks(const ImagePyramid& pyramid, FaceFrame frame, int warmupCount = 1);

}  // namespace dcts
