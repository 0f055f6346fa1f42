#include "io/codecs/sample_conversion.h"

#include <QColorSpace>
#include <cmath>
#include <format>

#include "io/colour_profile.h"

namespace dcts {
namespace {

constexpr float kReferenceWhiteNits = 203;  // ITU-R BT.2408

float encodeSrgb(float linear) {
  return linear <= 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
}

/// SMPTE ST 2084. Returns nits.
float decodePq(float signal) {
  const float root = std::pow(signal, 1 / 78.84375F);
  return 1e4F * std::pow(std::max(root - 0.8359375F, 0.F) / (18.8515625F - 18.6875F * root), 1 / 0.15930176F);
}

/// ITU-R BT.2100. Returns scene light in [0, 1].
float decodeHlg(float signal) {
  return signal <= 0.5F ? signal * signal / 3
                        : (std::exp((signal - 0.55991073F) / 0.17883277F) + 0.28466892F) / 12;
}

float getMaxChannel(const FloatPixel& pixel) {
  return std::max({pixel[0], pixel[1], pixel[2]});
}

template <class Function>
void transformColors(std::span<FloatPixel> pixels, const Function& function) {
  for (FloatPixel& pixel : pixels)
    for (int c = 0; c < 3; ++c) pixel[c] = function(pixel[c]);
}

/// Maps the peak to 1 with an extended Reinhard curve above a knee, keeping each pixel's channel ratios.
/// Returns the peak.
float compressHighlights(std::span<FloatPixel> pixels) {
  const float peak = getMaxChannel(std::ranges::max(pixels, {}, getMaxChannel));
  if (peak <= 1) return peak;
  const float knee = std::max(0.5F, 2 - peak);
  const float peakExcess = (peak - knee) / (1 - knee);
  for (FloatPixel& pixel : pixels) {
    const float value = getMaxChannel(pixel);
    if (value <= knee) continue;
    const float excess = (value - knee) / (1 - knee);
    const float mapped = knee + (1 - knee) * excess / (1 + excess) * (1 + excess / peakExcess / peakExcess);
    for (int c = 0; c < 3; ++c) pixel[c] *= mapped / value;
  }
  return peak;
}

/// Returns an empty profile for sRGB. Like image viewers, it treats the BT.709 curve as sRGB's.
QByteArray buildCicpProfile(Cicp cicp) {
  using enum QColorSpace::TransferFunction;
  constexpr QPointF kD65{0.3127, 0.329};
  static const std::map<int, std::array<QPointF, 4>> kPrimaries{
      {1, {{kD65, {0.64, 0.33}, {0.3, 0.6}, {0.15, 0.06}}}},
      {5, {{kD65, {0.64, 0.33}, {0.29, 0.6}, {0.15, 0.06}}}},
      {6, {{kD65, {0.63, 0.34}, {0.31, 0.595}, {0.155, 0.07}}}},
      {9, {{kD65, {0.708, 0.292}, {0.17, 0.797}, {0.131, 0.046}}}},
      {11, {{{0.314, 0.351}, {0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}}}},
      {12, {{kD65, {0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}}}}};
  const int primaries = kPrimaries.contains(cicp.primaries) ? cicp.primaries : 1;
  const float gamma = cicp.transfer == 4 ? 2.2F : cicp.transfer == 5 ? 2.8F : cicp.transfer == 8 ? 1 : 0;
  if (primaries == 1 && gamma == 0) return {};
  const auto& [white, red, green, blue] = kPrimaries.at(primaries);
  return QColorSpace(white, red, green, blue, gamma == 0 ? SRgb : Gamma, gamma).iccProfile();
}

/// Returns linear light, with the HDR reference white at 1.
QImage linearizeHdr(const QImage& image, int transfer) {
  std::vector<float> table(65536);
  for (size_t level = 0; level < table.size(); ++level)
    table[level] = (transfer == Cicp::kPq ? decodePq : decodeHlg)(float(level) / 65535);
  const bool alpha = image.hasAlphaChannel();
  const QImage deep = image.convertToFormat(alpha ? QImage::Format_RGBA64 : QImage::Format_RGBX64);
  if (deep.isNull()) throw Error(kOutOfMemory);
  QImage floats = allocate(image.size(), alpha ? QImage::Format_RGBA32FPx4 : QImage::Format_RGBX32FPx4);
  const auto* source = reinterpret_cast<const quint16*>(deep.constBits());
  for (FloatPixel& pixel : getFloatPixels(floats)) {
    pixel = {table[source[0]], table[source[1]], table[source[2]], float(source[3]) / 65535};
    source += 4;
    // HLG's OOTF, for the nominal display of 1000 nits.
    const float nitsPerUnit =
        transfer == Cicp::kPq
            ? 1
            : 1000 * std::pow(0.2627F * pixel[0] + 0.678F * pixel[1] + 0.0593F * pixel[2], 0.2F);
    for (int c = 0; c < 3; ++c) pixel[c] *= nitsPerUnit / kReferenceWhiteNits;
  }
  return floats;
}

}  // namespace

QImage quantizeFloats(QImage floats, bool gray) {
  const bool alpha = floats.hasAlphaChannel();
  QImage result = allocate(floats.size(), alpha  ? QImage::Format_RGBA64
                                          : gray ? QImage::Format_Grayscale16
                                                 : QImage::Format_RGBX64);
  const int channelCount = result.depth() / 16;
  const FloatPixel* pixel = getFloatPixels(floats).data();
  for (int y = 0; y < result.height(); ++y) {
    auto* target = reinterpret_cast<quint16*>(result.scanLine(y));
    for (int x = 0; x < result.width(); ++x, ++pixel)
      for (int c = 0; c < channelCount; ++c)
        *target++ = quint16(std::lrint(65535 * std::fmin(std::fmax((*pixel)[c], 0.F), 1.F)));
  }
  return result;
}

void convertFloats(Decoded& decoded) {
  constexpr float kMaxOvershoot = 1.5;  // of display-referred values; a higher peak indicates linear HDR
  constexpr float kMaxHdrMean = 8;      // a higher mean indicates integer levels stored as floats
  const std::span<FloatPixel> pixels = getFloatPixels(decoded.pixels);
  float min = 0, max = 0;
  double sum = 0;
  transformColors(pixels, [&](float value) {
    if (!std::isfinite(value)) value = value > 0 ? 1 : 0;
    min = std::min(min, value);
    max = std::max(max, value);
    sum += value;
    return value;
  });
  bool linear = false;
  if (sum / (3.0 * double(pixels.size())) > kMaxHdrMean) {
    const float white = max <= 255 * kMaxOvershoot ? 255 : std::min(max, 65535.F);
    transformColors(pixels, [&](float value) { return value / white; });
  } else if (max > kMaxOvershoot) {
    linear = decoded.facts.profile.isEmpty();
  } else if (min < 1 - kMaxOvershoot) {
    transformColors(pixels, [](float value) { return (value + 1) / 2; });
  }
  const float peak = compressHighlights(pixels);
  if (linear) transformColors(pixels, encodeSrgb);
  decoded.pixels = quantizeFloats(std::move(decoded.pixels), decoded.facts.gray);
  decoded.facts.losses.push_back(std::format(
      "Its floating-point samples were converted to 16-bit integers{}.",
      peak > 1 ? std::format(", and highlights up to {:.3g} times white were tone-mapped", peak) : ""));
}

void applyCicp(Decoded& decoded, Cicp cicp) {
  if (!cicp.isHdr()) {
    decoded.facts.profile = buildCicpProfile(cicp);
    return;
  }
  QImage floats = linearizeHdr(decoded.pixels, cicp.transfer);
  compressHighlights(getFloatPixels(floats));
  transformColors(getFloatPixels(floats), encodeSrgb);
  decoded.pixels =
      toSrgb(quantizeFloats(std::move(floats), decoded.facts.gray), buildCicpProfile({cicp.primaries}));
  decoded.facts.profile.clear();
  decoded.facts.losses.push_back(
      std::format("Its HDR range ({}) was tone-mapped to sRGB.", cicp.transfer == Cicp::kPq ? "PQ" : "HLG"));
}

}  // namespace dcts
