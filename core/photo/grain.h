#pragma once

#include <vector>

#include "photo/face_data.h"
#include "photo/planes.h"

namespace dcts {

/// The variance that rounding to 8 bits leaves.
inline constexpr double kRoundingNoise = 1.0 / 12;

/// The spectrum of the noise around a face. Frequencies are in cycles per pixel of the photo, and a density
/// is the variance, in levels², of white noise that is as strong at that frequency.
class Grain {
 public:
  /// Measures it in the flattest patches.
  Grain(const PixelView& photo, const FaceFrame& frame);

  double density(int channel, double frequency) const;
  /// The standard deviation in red, green or blue.
  double levels() const;
  /// Takes the strength that a person chose. What goes beyond the measured grain is white.
  void setLevels(double wanted);

 private:
  std::vector<double> frequencies_;
  std::array<std::vector<double>, 3> densities_;
};

/// The orthonormal 8×8 DCT of the block with that corner.
cv::Matx<float, 8, 8> blockSpectrum(const Plane& plane, int x, int y);
/// Piecewise linear, and constant beyond the ends. `xs` rise.
double interpolated(std::span<const double> xs, std::span<const double> ys, double x);

}  // namespace dcts
