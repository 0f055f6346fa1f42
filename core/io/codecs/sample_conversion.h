#pragma once

// Converts float, HDR and CICP-tagged samples to integer pixels with an ICC profile.

#include <span>

#include "io/codecs/codecs.h"

namespace dcts {

/// Coding-independent code points of ITU-T H.273. The defaults are sRGB's.
struct Cicp {
  static constexpr int kPq = 16;
  static constexpr int kHlg = 18;

  int primaries = 1;
  int transfer = 13;

  bool isHdr() const { return transfer == kPq || transfer == kHlg; }
};

using FloatPixel = std::array<float, 4>;

/// `image` has the format RGBX32FPx4 or RGBA32FPx4.
inline std::span<FloatPixel> getFloatPixels(QImage& image) {
  return {reinterpret_cast<FloatPixel*>(image.bits()), size_t(image.width()) * image.height()};
}

/// Clips float pixels to [0, 1], and returns them as Grayscale16, RGBX64 or RGBA64.
QImage quantizeFloats(QImage floats, bool gray);
/// Infers the value range of the float `decoded.pixels`, tone-maps values above it, and quantizes them.
void convertFloats(Decoded& decoded);
/// Sets the ICC profile that `cicp` describes. PQ and HLG pixels are tone-mapped to sRGB instead.
void applyCicp(Decoded& decoded, Cicp cicp);

}  // namespace dcts
