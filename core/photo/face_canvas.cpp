#include "photo/face_canvas.h"

#include <opencv2/imgproc.hpp>

#include "photo/detail.h"
#include "photo/face_layer.h"
#include "photo/measure.h"
#include "photo/scratches.h"
#include "photo/spectra.h"
#include "photo/spread.h"

namespace dcts {
namespace {

/// A face without any grain looks pasted on. This share costs a twenty-fifth of the noise's power.
constexpr double kGrainKept = 0.2;

Plane levelsOf(const Image& image, int channel) {
  return Plane(image.height, image.width,
               const_cast<float*>(&image.values[size_t(channel) * image.height * image.width])) *
         127.5;
}

Planes3 lumaChromaOf(const Image& rgb) {
  Planes3 planes;
  for (int c = 0; c < 3; ++c) {
    planes[c] = Plane(rgb.height, rgb.width, 0.F);
    for (int i = 0; i < 3; ++i) planes[c] += kLumaChroma[c][i] * (levelsOf(rgb, i) + 127.5);
  }
  return planes;
}

/// The RMS of the residual over the noise, at the frequencies that carry the face's features.
double misfitOf(const Plane& residual, const Measurement& measurement) {
  constexpr int kLowest = 2, kHighest = 40;
  const Spectrum spectrum = spectrumOf(residual / (127.5 * kFaceSide * measurement.noise));
  double sum = 0;
  for (int y = -kHighest; y < kHighest; ++y)
    for (int x = kLowest; x < kHighest; ++x) {
      const int row = (y + kFaceSide) % kFaceSide;
      sum += spectrum(row, x).dot(spectrum(row, x)) / measurement.op.composed->noise.at(0, row, x);
    }
  return std::sqrt(sum / (2 * kHighest * (kHighest - kLowest)));
}

/// The chroma that the print's own tone gives to `luma`. Stains stay, and a neutral gray stays neutral.
Plane tonedChroma(const Plane& chroma, const Plane& before, const Plane& luma) {
  constexpr double kStainSize = 6;
  const Plane base = smoothed(before, kStainSize), stains = smoothed(chroma, kStainSize);
  const Plane shading = smoothed(before, 2) - base;
  const double slope = shading.dot(smoothed(chroma, 2) - stains) / (shading.dot(shading) + 1);
  return stains + slope * (luma - base);
}

/// From 1 on the face to 0 where its colour has spread as far as it goes.
Plane colourCover(const Plane& luma) {
  constexpr double kFull = 70, kNone = 125;
  cv::Mat1b face(luma.size(), uint8_t(0));
  cv::ellipse(face, {128, 136}, {54, 92}, 0, 0, 360, 255, cv::FILLED);
  Plane cover = distanceWithin(luma, face, kHairTexture);
  for (int y = 0; y < kFaceSide; ++y)
    for (int x = 0; x < kFaceSide; ++x)
      cover(y, x) = float((1 - ramp(cover(y, x), kFull, kNone)) *
                          (1 - ramp(std::hypot(x - 127.5, y - 127.5), 102, 134)));
  return smoothed(cover, 1.5);
}

/// Pixels of `bounds` all over the frame, but for those where clipping hides the grain.
std::vector<cv::Point> grainPlaces(const FaceFrame& frame, cv::Rect bounds, const Plane& luma) {
  constexpr int kAcross = 48;
  std::vector<cv::Point> places;
  for (int row = 0; row < kAcross; ++row)
    for (int column = 0; column < kAcross; ++column) {
      const Spot spot = frame.at((2.0 * column + 1) / kAcross - 1, (2.0 * row + 1) / kAcross - 1);
      const cv::Point place(cvFloor(spot.x), cvFloor(spot.y));
      if (bounds.contains(place) && std::abs(luma(place - bounds.tl()) / kLumaPerLevel - 127.5) < 117)
        places.push_back(place - bounds.tl());
    }
  return places;
}

Plane finerLuma(const FaceGrid& grid, const Plane& luma, cv::Rect bounds, int zoom) {
  Plane enlarged;
  cv::resize(grid.inPhoto(luma, bounds), enlarged, {}, zoom, zoom, cv::INTER_LANCZOS4);
  return grid.inPhoto(luma, bounds, zoom) - enlarged;
}

Plane padToCanvas(const Plane& face) {
  Plane canvas(kCanvasSide, kCanvasSide, 0.F);
  face.copyTo(canvas(kFaceOnCanvas));
  return canvas;
}

Plane makeFaceMask() {
  Plane mask(kFaceSide, kFaceSide);
  for (int y = 0; y < kFaceSide; ++y)
    for (int x = 0; x < kFaceSide; ++x)
      mask(y, x) = computeFrameMask((2.F * x + 1) / kFaceSide - 1, (2.F * y + 1) / kFaceSide - 1);
  return mask;
}

/// From brows to chin, on the canvas.
const cv::Rect kFeatureRegion =
    cv::Rect(64, 88, 128, 136) + cv::Point(1, 1) * ((kCanvasSide - kFaceSide) / 2);

/// 1 - ρ², where ρ is the correlation of the two lumas at periods of about 6 to 16 pixels.
double computeUnexplainedFraction(const Plane& before, const Plane& after) {
  const auto extractBand = [](const Plane& luma) {
    return Plane(Plane(smoothed(luma, 1.2) - smoothed(luma, 2.4))(kFeatureRegion));
  };
  const Plane input = extractBand(before), output = extractBand(after);
  return 1 - std::pow(input.dot(output), 2) / (input.dot(input) * output.dot(output) + 1e-6);
}

/// Limits `chroma` to the range between neutral and the nearby values of `input`. The network may desaturate
/// an iris, but not give it a hue that the photo lacks.
Plane limitChroma(const Plane& chroma, const Plane& input) {
  constexpr int kRadius = 3;
  Plane lower, upper;
  cv::erode(cv::min(input, 0.0), lower, cv::Mat(), {-1, -1}, kRadius);
  cv::dilate(cv::max(input, 0.0), upper, cv::Mat(), {-1, -1}, kRadius);
  // Within a hue, sharpening may raise the saturation.
  return cv::min(Plane(cv::max(chroma, Plane(1.5 * lower))), Plane(1.5 * upper));
}

/// From 0 if `change` is as small as the network's change to a clean face, to 1. Only the frequencies that a
/// photo with `step` pixels per canvas pixel can hold are compared.
double computeDegradationConfidence(const Planes3& input, const Planes3& change, double step) {
  // The change's RMS over that of the input's fine detail: at most 0.21 on 22 clean faces, and at least 0.35
  // on 20 degraded ones.
  constexpr double kCleanRatio = 0.26, kDegradedRatio = 0.35, kDetailSigma = 2;
  const auto computeEnergy = [step](const Plane& plane) {
    const double scale = std::clamp(step, 0.05, 1.0);
    Plane features;
    cv::resize(plane(kFeatureRegion), features, {}, scale, scale, cv::INTER_AREA);
    return cv::norm(features, cv::NORM_L2SQR);
  };
  double changeEnergy = 0, detailEnergy = 1e-6;
  for (int c = 0; c < 3; ++c) {
    changeEnergy += computeEnergy(change[c]);
    detailEnergy += computeEnergy(input[c] - smoothed(input[c], kDetailSigma / std::min(step, 1.0)));
  }
  return ramp(std::sqrt(changeEnergy / detailEnergy), kCleanRatio, kDegradedRatio);
}

}  // namespace

struct FaceCanvas::State {
  PixelView photo;
  const PhotoFace& face;
  FaceColour colour;
  FaceGrid grid;
  Grain grain;
  double grainScale = 1;      ///< the specified noise variance over the measured one
  Planes3 planes = {};        ///< the restored canvas
  Planes3 colorized = {};     ///< the prior's sample, for FaceColour::Added
  Plane enlargedChange = {};  ///< luma that only an enlarged photo gets
  bool changed = false;
  double fineAmount = 0;  ///< how much of the grain that is finer than the canvas is removed

  Planes3 applyTone() const {
    Planes3 toned = planes;
    if (colour == FaceColour::Restored) return toned;
    const Plane cover =
        colour == FaceColour::Added ? colourCover(planes[0](kFaceOnCanvas)).mul(makeFaceMask()) : Plane();
    for (const int c : {1, 2}) {
      toned[c] = tonedChroma(grid.canvas()[c], grid.canvas()[0], planes[0]);
      if (!cover.empty())
        toned[c] += padToCanvas(cover.mul(smoothed(colorized[c], 0.8) - toned[c](kFaceOnCanvas)));
    }
    return toned;
  }
};

FaceCanvas::FaceCanvas(const PixelView& photo, const PhotoFace& face, FaceColour colour) {
  validate(face.degradation);
  const FaceFrame frame = frameOf(face.points);
  FaceGrid grid(photo, frame, face.scratches);  // first, since it validates the frame
  state_ = std::make_unique<State>(photo, face, colour, std::move(grid), Grain(photo, frame));
  for (int c = 0; c < 3; ++c) state_->planes[c] = state_->grid.canvas()[c].clone();
  if (const auto noise = face.degradation.noise) {
    state_->grainScale = std::pow(*noise / std::max(state_->grain.levels(), 1e-3), 2);
    state_->grain.setLevels(*noise);
  }
}

FaceCanvas::~FaceCanvas() = default;

double FaceCanvas::getNoiseConfidence() const {
  constexpr double kSkinTextureLevels = 2.4, kPlainNoiseLevels = 5.5;
  return ramp(state_->grain.levels(), kSkinTextureLevels, kPlainNoiseLevels);
}

Measurement FaceCanvas::measureFace() const {
  const State& state = *state_;
  return dcts::measureFace(state.grid, state.grain, state.face.degradation,
                           state.colour != FaceColour::Restored,
                           state.colour == FaceColour::Added ? state.face.hints : std::vector<ColourHint>());
}

double FaceCanvas::applyPriorSample(const Measurement& measurement, const Image& sample, double amount) {
  State& state = *state_;
  const FaceGrid& grid = state.grid;
  Planes3 planes = lumaChromaOf(sample);
  if (state.colour == FaceColour::Added) state.colorized = planes;
  Plane residual = levelsOf(measurement.y, 0) + 127.5 * kLumaPerLevel -
                   filtered(planes[0], transferOf(state.face.degradation, grid.frame(), kFaceSide));
  Plane weight = amount * makeFaceMask();
  if (!grid.scratched().empty()) {
    residual.setTo(0, grid.scratched() > 0);
    weight = cv::max(weight, feathered(grid.scratched()));
  }
  planes[0] = planes[0] + kGrainKept * residual;
  for (int c = 0; c < 3; ++c)
    state.planes[c] += padToCanvas(weight.mul(planes[c] - state.planes[c](kFaceOnCanvas)));
  state.changed = true;
  state.fineAmount = amount;
  return misfitOf(residual, measurement);
}

Image FaceCanvas::getImage() const {
  const cv::Matx33f toRgb = toLumaChroma().inv();
  Image image(3, kCanvasSide, kCanvasSide, -1);
  for (int rgb = 0; rgb < 3; ++rgb) {
    Plane channel(kCanvasSide, kCanvasSide, &image.at(rgb, 0, 0));
    for (int c = 0; c < (state_->colour == FaceColour::Restored ? 3 : 1); ++c)
      cv::scaleAdd(state_->planes[c], toRgb(rgb, c) / 127.5, channel, channel);
  }
  for (float& value : image.values) value = std::clamp(value, -1.F, 1.F);
  return image;
}

double FaceCanvas::applyLearnedSample(const Image& sample) {
  constexpr double kToneSigma = 12;
  State& state = *state_;
  const Planes3 before = lumaChromaOf(getImage()), after = lumaChromaOf(sample);
  Planes3 change;
  for (int c = 0; c < 3; ++c) {
    change[c] = (c == 0 ? after[c] : limitChroma(after[c], before[c])) - before[c];
    change[c] -= smoothed(change[c], kToneSigma);  // a shift of tone would show as a patch
  }
  // A small clean face stays as it is, and gains only when the photo is enlarged.
  const double amount = computeDegradationConfidence(before, change, state.grid.step());
  const double enlargedAmount = computeDegradationConfidence(before, change, 1);
  if (state.grid.step() < 1 && enlargedAmount > amount)
    state.enlargedChange = (enlargedAmount - amount) * change[0];
  for (int c = 0; c < 3; ++c) state.planes[c] += amount * change[c];
  state.fineAmount = std::max({state.fineAmount, amount, state.grid.step() > 1.2 ? getNoiseConfidence() : 0});
  state.changed |= state.fineAmount > 0 || !state.enlargedChange.empty();
  return computeUnexplainedFraction(before[0], after[0]);
}

std::shared_ptr<const FaceLayer> FaceCanvas::buildLayer(const std::stop_token& stop) const {
  const State& state = *state_;
  if (!state.changed) return nullptr;
  const FaceGrid& grid = state.grid;
  const Planes3 after = state.applyTone();
  auto layer = std::make_shared<FaceLayer>();
  const cv::Rect bounds = layer->bounds =
      boundsOf(grid.frame().getCanvasFrame(), {state.photo.width, state.photo.height});
  Planes3 planes = readPlanes(state.photo, bounds);
  const std::vector<cv::Point> places = grainPlaces(grid.frame(), bounds, planes[0]);
  const int octaves = std::max(cvCeil(std::log2(grid.step())), 0) + 1;
  if (!state.face.scratches.empty()) layer->mended = feathered(scratchMask(state.face.scratches, bounds));
  const Plane& scratches = layer->mended;
  for (int c = 0; c < 3; ++c) {
    throwIfStopped(stop);
    const Plane original = std::exchange(planes[c], {});
    const bool keepsChroma = c > 0 && state.colour != FaceColour::Added && state.fineAmount == 0;
    Plane change =
        keepsChroma ? Plane(bounds.size(), 0.F) : grid.inPhoto(after[c] - grid.canvas()[c], bounds);
    if (state.fineAmount > 0) {
      Plane fine = original - grid.inPhoto(grid.canvas()[c], bounds);
      if (!scratches.empty()) fine = fine.mul(1 - scratches);
      fine -= withoutGrain(fine, places, octaves, state.grainScale);
      cv::scaleAdd(fine, state.fineAmount * (c == 0 ? kGrainKept - 1 : -1), change, change);
    }
    if (!scratches.empty()) change += scratches.mul(grid.inPhoto(after[c], bounds) - original - change);
    change.convertTo(layer->change[c], CV_16S, FaceLayer::kStepsPerLevel);
  }
  if (grid.step() < 1)
    for (const int zoom : {2, 4}) {
      layer->finer[zoom] = finerLuma(grid, after[0], bounds, zoom);
      if (!state.enlargedChange.empty())
        layer->finer[zoom] += grid.inPhoto(state.enlargedChange, bounds, zoom);
    }
  return layer;
}

}  // namespace dcts
