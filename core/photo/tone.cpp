#include "photo/tone.h"

#include <opencv2/imgproc.hpp>
#include <ranges>

#include "base/quantile.h"
#include "photo/planes.h"

namespace dcts {
namespace {

/// Averages of a few pixels each, without the edges, where a print has its border.
cv::Mat3f toneSamples(const PixelView& photo) {
  constexpr double kSide = 400, kLeastReduction = 4;
  const cv::Mat all = matOf(photo);
  const int left = all.cols / 20, top = all.rows / 20;
  const cv::Mat inner = all(cv::Rect(left, top, all.cols - 2 * left, all.rows - 2 * top));
  const int reduction = int(std::max(kLeastReduction, std::max(inner.cols, inner.rows) / kSide));
  const cv::Size size(std::max(inner.cols / reduction, 1), std::max(inner.rows / reduction, 1));
  cv::Mat small;
  cv::resize(inner(cv::Rect({}, size * reduction) & cv::Rect({}, inner.size())), small, size, 0, 0,
             cv::INTER_AREA);
  cv::Mat3f levels = rgbLevels(photo, small);
  cv::blur(levels, levels, {3, 3});
  return levels;
}

/// Quantiles of the chroma's length. A toned print has one colour for each brightness, whose saturation may
/// vary across the print but whose hue does not. A faded one has many hues.
struct ChromaStatistics {
  double total = 0;
  double mean = 0;                ///< the length of the mean chroma
  double residual = 0;            ///< without the part that follows from luma
  double hueResidual = 0;         ///< its component across the mean chroma
  double saturationResidual = 0;  ///< its component along it
};

ChromaStatistics computeChromaStatistics(const cv::Mat3f& rgb) {
  constexpr double kFraction = 0.998;  // a face may be all the colour there is
  cv::Mat3f mixed;
  cv::transform(rgb, mixed, toLumaChroma());
  const cv::Mat1f samples = mixed.reshape(1, int(mixed.total())), chroma = samples.colRange(1, 3);
  cv::Mat1f powers(samples.rows, 4, 1.F), curve;
  for (int i = 1; i < powers.cols; ++i)
    cv::multiply(powers.col(i - 1), samples.col(0) / (127.5 * kLumaPerLevel) - 1, powers.col(i));
  cv::solve(powers.t() * powers, powers.t() * chroma, curve, cv::DECOMP_SVD);
  const auto getLengthQuantile = [](const cv::Mat1f& vectors, double fraction) {
    std::vector<float> lengths(vectors.rows);
    for (int i = 0; i < vectors.rows; ++i) lengths[i] = float(cv::norm(vectors.row(i)));
    return quantile(lengths, fraction);
  };
  const cv::Mat1f residual = chroma - powers * curve;
  const cv::Vec2f mean(float(cv::mean(chroma.col(0))[0]), float(cv::mean(chroma.col(1))[0]));
  const cv::Vec2f along = cv::normalize(mean), across(-along[1], along[0]);
  return {getLengthQuantile(chroma, kFraction), cv::norm(mean), getLengthQuantile(residual, kFraction),
          getLengthQuantile(residual * cv::Mat1f(across), 0.99),
          getLengthQuantile(residual * cv::Mat1f(along), 0.95)};
}

bool isToned(const ChromaStatistics& chroma) {
  constexpr double kMaxResidual = 6, kMinMean = 10, kSingleHue = 3.2, kNearlySingleHue = 5,
                   kEvenSaturation = 6.5;
  return chroma.residual < kMaxResidual ||
         (chroma.mean > kMinMean &&
          chroma.hueResidual < (chroma.saturationResidual < kEvenSaturation ? kNearlySingleHue : kSingleHue));
}

/// Moves each channel's black and white point from the common ones towards its own, by `fraction`.
PhotoColour interpolateStretch(PhotoColour colour, double fraction) {
  const double black = std::ranges::min(colour.black), white = std::ranges::max(colour.white);
  for (int c = 0; c < 3; ++c) {
    colour.black[c] = std::lerp(black, colour.black[c], fraction);
    colour.white[c] = std::lerp(white, colour.white[c], fraction);
  }
  return colour;
}

/// The darkest and brightest pixels need not be neutral, so the full stretch can overshoot into the opposite
/// cast. Returns the fraction of it that leaves the least cast in `meanRgb`.
double findNeutralFraction(const PhotoColour& colour, const cv::Scalar& meanRgb) {
  constexpr int kStepCount = 20;
  const auto computeCast = [&](int step) {
    const PhotoColour stretch = interpolateStretch(colour, double(step) / kStepCount);
    cv::Vec3f rgb;
    for (int c = 0; c < 3; ++c)
      rgb[c] = float((meanRgb[c] - stretch.black[c]) / (stretch.white[c] - stretch.black[c]));
    const cv::Vec3f mixed = toLumaChroma() * rgb;
    return std::hypot(mixed[1], mixed[2]);
  };
  return double(std::ranges::min(std::views::iota(0, kStepCount + 1), {}, computeCast)) / kStepCount;
}

}  // namespace

PhotoColour estimateTone(const PixelView& photo) {
  constexpr double kMostGrayChroma = 5, kTail = 0.002;
  constexpr double kMostStretch = 3, kFadedBlack = 35, kFadedSpan = 200, kFadedCast = 22;
  const cv::Mat3f rgb = toneSamples(photo);
  PhotoColour colour;
  std::array<Plane, 3> channels;
  cv::split(rgb, channels.data());
  for (int c = 0; c < 3; ++c) {
    std::vector<float> levels(channels[c].begin(), channels[c].end());
    const double black = quantile(levels, kTail),
                 white = std::ranges::max(levels);  // a small face may be the brightest
    // The darkest and brightest things in a photo are seldom pure black and white, so some room is left.
    const double span = std::clamp(1.08 * (white - black), 255 / kMostStretch, 255.0);
    colour.black[c] = std::clamp((black + white - span) / 2, 0.0, 255 - span);
    colour.white[c] = colour.black[c] + span;
  }

  const ChromaStatistics chroma = computeChromaStatistics(rgb);
  const auto [darkest, palest] = std::ranges::minmax(colour.black);
  const double span = std::ranges::max(colour.white) - darkest;
  if (chroma.total < kMostGrayChroma)
    colour.tone = Tone::Gray;
  else if (isToned(chroma))
    colour.tone = Tone::Sepia;
  else if (palest > kFadedBlack && (span < kFadedSpan || palest - darkest > kFadedCast))
    colour.tone = Tone::Faded;

  const Plane brightness = channels[0] + channels[1] + channels[2];
  const cv::Scalar brightMean =
      cv::mean(rgb, brightness >= cv::mean(brightness)[0] - 1);  // a cast shows most there
  // One stretch for all channels keeps the tone of a monochrome photo.
  return interpolateStretch(colour, colour.monochrome() ? 0 : findNeutralFraction(colour, brightMean));
}

}  // namespace dcts
