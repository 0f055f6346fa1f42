#include "photo/measure.h"

#include <opencv2/imgproc.hpp>

#include "photo/spectra.h"
#include "photo/spread.h"

namespace dcts {
namespace {

constexpr double kLevelsPerUnit = 127.5;
constexpr int kHalfSide = kFaceSide / 2 + 1;

Plane channelOf(Image& image, int channel) {
  return {image.height, image.width, &image.at(channel, 0, 0)};
}

/// The operator wraps around, and the photo does not. This swaps what the blur brought in from around the
/// face for what it would bring in from the opposite edge, judging both by a Wiener estimate of the canvas.
Plane wrapped(const Plane& canvas, const Spectrum& onCanvas, const Spectrum& onFace, double noise) {
  const auto fade = [](int i) { return ramp(std::min(i, kCanvasSide - 1 - i), 0, 0.8 * kFaceOnCanvas.x); };
  Plane tapered = filtered(canvas, onCanvas);
  for (int y = 0; y < kCanvasSide; ++y)
    for (int x = 0; x < kCanvasSide; ++x)
      tapered(y, x) += float(fade(x) * fade(y)) * (canvas(y, x) - tapered(y, x));
  Spectrum inverse(onCanvas.size());
  for (int y = 0; y < kCanvasSide; ++y)
    for (int x = 0; x < kCanvasSide; ++x) {
      const cv::Vec2f& h = onCanvas(y, x);
      const double doubt =
          noise / typicalPower(cv::norm(frequencyAt(x, y, kCanvasSide))) + (x + y > 0 ? 0.003 : 0);
      inverse(y, x) = cv::Vec2f(h[0], -h[1]) / (h.dot(h) + doubt);
    }
  const Plane sharp = filtered(tapered, inverse);
  return canvas(kFaceOnCanvas) + filtered(sharp(kFaceOnCanvas), onFace) -
         filtered(sharp, onCanvas)(kFaceOnCanvas);
}

/// N(f) in levels². Reduction is a band limit: past what the photo's pixels or the resolution hold, the noise
/// is taken to be boundless.
Image noiseSpectrum(const Grain& grain, double resolution, const FaceFrame& frame) {
  constexpr double kLeastPassed = 1e-6;
  const double step = frame.side / kFaceSide, c = std::cos(frame.angle), s = std::sin(frame.angle);
  Image noise(3, kFaceSide, kHalfSide);
  for (int y = 0; y < kFaceSide; ++y)
    for (int x = 0; x < kHalfSide; ++x) {
      const cv::Point2d f = frequencyAt(x, y, kFaceSide);
      const double onAxes =
          std::max(std::abs(c * f.x - s * f.y), std::abs(s * f.x + c * f.y)) / std::min(step, 1.0);
      double passed = 1 - ramp(onAxes, 0.42, 0.56);
      if (resolution < frame.side - 1)
        passed *= 1 - ramp(2 * cv::norm(f) * kFaceSide / resolution, 0.85, 1.2);
      for (int channel = 0; channel < 3; ++channel)
        noise.at(channel, y, x) =
            float(noiseOnCanvas(grain, step, channel, cv::norm(f)) / std::max(passed * passed, kLeastPassed));
    }
  return noise;
}

/// Fills in the hints' weights, and the weighted chroma that they ask for.
void addHints(Measurement& measurement, const Plane& luma, const FaceFrame& frame,
              std::span<const ColourHint> hints) {
  constexpr double kHintNoise = 0.02, kLeastReach = 10, kReachPerRadius = 3, kMostBrightening = 1.3;
  constexpr double kHairReach = 110, kHairContrast = 45 * kLumaPerLevel;
  const cv::Rect kFeatures(72, 96, 112, 124);
  Plane weights = channelOf(measurement.op.composed->hints, 0);
  const Plane brightness = smoothed(luma, 1.5), tones = smoothed(luma, kHairTexture);
  for (const ColourHint& hint : hints) {
    const cv::Point2d place = (placeInFrame(frame, hint.place) + cv::Point2d(1, 1)) * (kFaceSide / 2.0);
    if (!cv::Rect2d(0, 0, kFaceSide, kFaceSide).contains(place) || !(hint.radius >= 0)) continue;
    const double radius = std::min(hint.radius / frame.side, 1.0) * kFaceSide;
    cv::Mat1b dab(luma.size(), uint8_t(0));
    cv::circle(dab, {int(place.x), int(place.y)}, cvRound(radius), 255, cv::FILLED);
    // A dab on the features is for lips or an eye. Elsewhere it is for hair, which is wide and full of
    // strands.
    const bool onFeatures = kFeatures.contains(place);
    Plane distance = distanceWithin(luma, dab, onFeatures ? 1.2 : kHairTexture);
    if (!onFeatures) {  // and ends where skin or background is of another brightness
      distance += kHairReach / kHairContrast * cv::abs(tones - cv::mean(tones, dab)[0]);
      distance(kFeatures).setTo(kHairReach);
    }
    const cv::Vec3f colour = toLumaChroma() * cv::Vec3f(hint.rgb[0], hint.rgb[1], hint.rgb[2]);
    const double reach = onFeatures ? kLeastReach + kReachPerRadius * radius : kHairReach;
    for (int y = 0; y < kFaceSide; ++y)
      for (int x = 0; x < kFaceSide; ++x) {
        const double weight =
            std::pow(1 - ramp(distance(y, x), 0, reach), 2) * measurement.noise / kHintNoise;
        if (weight <= 0 || weight < weights(y, x)) continue;
        weights(y, x) = float(weight);
        const double shade = std::clamp(brightness(y, x) / (colour[0] + 1.0), 0.0, kMostBrightening);
        for (const int c : {1, 2})
          measurement.y.at(c, y, x) = float(weight * shade * colour[c] / kLevelsPerUnit);
      }
  }
}

}  // namespace

Measurement measureFace(const FaceGrid& grid, const Grain& grain, const FaceDegradation& degradation,
                        bool gray, std::span<const ColourHint> hints) {
  constexpr int kTypicalCycles = 24;  // σ_y is the noise here
  const FaceFrame& frame = grid.frame();
  ComposedSpec spec{Image(2, kFaceSide, kHalfSide),
                    noiseSpectrum(grain, degradation.resolution.value_or(frame.side), frame),
                    gray ? Image(1, kFaceSide, kFaceSide) : Image()};
  const double variance = noiseOnCanvas(grain, grid.step(), 0, double(kTypicalCycles) / kFaceSide);
  const double noise = std::clamp(std::sqrt(variance) / kLevelsPerUnit, 2e-3, kMaxNoise);
  for (float& density : spec.noise.values) density /= float(std::pow(noise * kLevelsPerUnit, 2));
  const Spectrum onFace = transferOf(degradation, frame, kFaceSide),
                 onCanvas = transferOf(degradation, frame, kCanvasSide);
  std::array parts{channelOf(spec.transfer, 0), channelOf(spec.transfer, 1)};
  cv::split(onFace.colRange(0, kHalfSide), parts.data());

  Measurement measurement{
      {.task = Task::Photo, .composed = std::move(spec)}, noise, Image(3, kFaceSide, kFaceSide), {}};
  for (int c = 0; c < (gray ? 1 : 3); ++c)
    wrapped(grid.canvas()[c], onCanvas, onFace, variance)
        .convertTo(channelOf(measurement.y, c), CV_32F, 1 / kLevelsPerUnit, c == 0 ? -kLumaPerLevel : 0);
  if (!grid.scratched().empty()) {
    grid.scratched().copyTo(channelOf(measurement.op.composed->mask = Image(1, kFaceSide, kFaceSide), 0));
    for (int c = 0; c < 3; ++c) channelOf(measurement.y, c).setTo(0, grid.scratched() > 0);
  }
  if (gray) addHints(measurement, grid.canvas()[0](kFaceOnCanvas), frame, hints);
  return measurement;
}

}  // namespace dcts
