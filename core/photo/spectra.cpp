#include "photo/spectra.h"

#include <numbers>
#include <opencv2/imgproc.hpp>

namespace dcts {
namespace {

/// The kernel's transform, read at the canvas's frequencies as they lie in the photo.
Spectrum shakeTransfer(const Image& kernel, const FaceFrame& frame, int side) {
  constexpr int kOversampling = 8;
  const int size = cv::getOptimalDFTSize(kOversampling * std::max({kernel.height, kernel.width, 16}));
  Plane spread(size, size, 0.F);
  for (int y = 0; y < kernel.height; ++y)
    for (int x = 0; x < kernel.width; ++x)
      spread((size + kernel.height / 2 - y) % size, (size + kernel.width / 2 - x) % size) =
          kernel.at(0, y, x);
  const double scale = size * kFaceSide / frame.side, c = scale * std::cos(frame.angle),
               s = scale * std::sin(frame.angle);
  cv::Mat2f places(side, side);
  for (int y = 0; y < side; ++y)
    for (int x = 0; x < side; ++x) {
      const cv::Point2d f = frequencyAt(x, y, side);
      places(y, x) = {float(c * f.x - s * f.y), float(s * f.x + c * f.y)};
    }
  Spectrum transfer;
  cv::remap(spectrumOf(spread), transfer, places, {}, cv::INTER_LINEAR, cv::BORDER_WRAP);
  return transfer;
}

}  // namespace

cv::Point2d frequencyAt(int x, int y, int side) {
  return cv::Point2d(2 * x > side ? x - side : x, 2 * y > side ? y - side : y) / side;
}

Spectrum spectrumOf(const Plane& plane) {
  Spectrum spectrum;
  cv::dft(plane, spectrum, cv::DFT_COMPLEX_OUTPUT);
  return spectrum;
}

Plane planeOf(const Spectrum& spectrum) {
  Plane plane;
  cv::idft(spectrum, plane, cv::DFT_REAL_OUTPUT | cv::DFT_SCALE);
  return plane;
}

Plane filtered(const Plane& plane, const Spectrum& transfer) {
  Spectrum product;
  cv::mulSpectrums(spectrumOf(plane), transfer, product, 0);
  return planeOf(product);
}

double typicalPower(double frequency) {
  // Fitted to 570 of the prior's training faces, from 10 to 100 cycles across the face.
  constexpr double kPowerAt17Cycles = 3 * 11000, kSlope = -3.24, kFlatBelow = 0.02;
  return kPowerAt17Cycles * std::pow(std::max(frequency, kFlatBelow) * kFaceSide / 17, kSlope);
}

Spectrum transferOf(const FaceDegradation& degradation, const FaceFrame& frame, int side) {
  Spectrum transfer = degradation.shake.empty() ? Spectrum(side, side, cv::Vec2f(1, 0))
                                                : shakeTransfer(degradation.shake, frame, side);
  const double fall =
      -2 * std::pow(std::numbers::pi * degradation.blur.value_or(0) * kFaceSide / frame.side, 2);
  for (int y = 0; y < side; ++y)
    for (int x = 0; x < side; ++x) {
      const cv::Point2d f = frequencyAt(x, y, side);
      transfer(y, x) *= std::exp(std::max(fall * f.dot(f), -20.0));  // no denormal numbers, which are slow
    }
  return transfer;
}

double noiseOnCanvas(const Grain& grain, double step, int channel, double frequency) {
  constexpr double kLumaFloor = 0.3, kChromaFloor = 0.6;
  // Where the grain fades out, something has filtered it, and the picture with it.
  const double floor = (channel == 0 ? kLumaFloor : kChromaFloor) * grain.density(0, 0.12) + kRoundingNoise;
  return std::max(grain.density(channel, frequency / step), floor) / (step * step);
}

}  // namespace dcts
