#pragma once

// What is known about a photo and its faces, as plain data. Places and lengths are in the photo's pixels:
// x to the right and y down from its top left corner. Levels are those of 8 bits, whatever the depth.

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "base/strokes.h"

namespace dcts {

/// The centres of the eyes and of the mouth. They fix the face's frame, so moving them nudges it.
/// The eyes may come in either order.
struct FacePoints {
  Spot leftEye;
  Spot rightEye;
  Spot mouth;

  bool operator==(const FacePoints&) const = default;
};

/// The face's kFaceSide pixels with a margin, which the conditional network also sees. Nothing outside it is
/// changed.
inline constexpr int kCanvasSide = 320;

/// The square that the prior sees, framed as FFHQ's faces are.
struct FaceFrame {
  Spot centre;
  double side = 0;
  double angle = 0;  ///< radians, clockwise on screen; 0 for an upright face

  /// The photo's place for (u, v), each from -1 to 1 across and down the face.
  Spot at(double u, double v) const;
  /// From the face's top left, clockwise.
  std::array<Spot, 4> corners() const;
  /// This frame with the margin of kCanvasSide.
  FaceFrame getCanvasFrame() const { return {centre, side * kCanvasSide / kFaceSide, angle}; }
};

/// Throws Error for points that make no face, such as three in a line.
FaceFrame frameOf(const FacePoints& points);
/// Moved by `shift`, and turned clockwise and scaled around the frame's centre.
FacePoints nudged(const FacePoints& points, Spot shift, double degrees = 0, double scale = 1);

inline constexpr double kMaxPhotoNoise = 60;
inline constexpr double kMaxPhotoBlur = 40;
inline constexpr double kLeastResolution = 16;

/// What the user specifies of a face's degradation. The conditional network needs none of it.
struct FaceDegradation {
  std::optional<double> noise = {};  ///< standard deviation in levels, up to kMaxPhotoNoise
  std::optional<double> blur = {};   ///< a Gaussian's σ in pixels, up to kMaxPhotoBlur
  std::optional<double> resolution =
      {};            ///< the pixels across the frame that hold detail, from kLeastResolution
  Image shake = {};  ///< as validateKernel() has it, on top of `blur`; empty for none

  bool isSpecified() const { return *this != FaceDegradation{}; }
  bool operator==(const FaceDegradation&) const = default;
};

/// Throws UsageError for a value out of range, and Error for an unusable kernel.
void validate(const FaceDegradation& degradation);

/// For FaceDegradation::shake: a straight smear, at an angle counter-clockwise from the horizontal.
/// Both throw UsageError for a shake that is longer than a kernel can be.
Image lineShake(double length, double degrees);
/// The trail that a point of light left, drawn at an even pace. Where it lies does not matter.
Image pathShake(std::span<const Spot> path);

/// A dab of colour, for colorizing. Its hue and saturation count, and the photo keeps its brightness.
struct ColourHint {
  Spot place;
  double radius = 0;  ///< of the dab; the colour spreads from there up to the nearest edges
  std::array<uint8_t, 3> rgb{};

  bool operator==(const ColourHint&) const = default;
};

enum class Tone { Colour, Gray, Sepia, Faded };

/// The colour of a whole photo. It is estimated, and a person may choose another tone.
struct PhotoColour {
  Tone tone = Tone::Colour;
  /// The levels of red, green and blue that correcting the fading takes to black and to white.
  std::array<double, 3> black{0, 0, 0};
  std::array<double, 3> white{255, 255, 255};

  bool monochrome() const { return tone == Tone::Gray || tone == Tone::Sepia; }
  bool operator==(const PhotoColour&) const = default;
};

struct PhotoFace {
  FacePoints points;
  double confidence = 1;  ///< the finder's, from 0 to 1; 1 for a face that a person placed
  FaceDegradation degradation = {};
  std::vector<ColourHint> hints = {};
  bool selected = true;
  int seed = 0;                        ///< each gives another candidate
  std::vector<Stroke> scratches = {};  ///< what they cover within the frame is drawn anew

  bool operator==(const PhotoFace&) const = default;
};

}  // namespace dcts
