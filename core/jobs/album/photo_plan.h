#pragma once

// All that decides a photo's result, besides the photo and the prior, as plain data. The window edits a plan,
// and the command line's flags make one.

#include <optional>

#include "jobs/photo/restore_face.h"

namespace dcts {

struct Shake {
  enum class Kind { None, Straight, Drawn, File };

  Kind kind = Kind::None;
  Image kernel = {};   ///< as FaceDegradation::shake
  double length = 0;   ///< of a straight one, in pixels
  double degrees = 0;  ///< of a straight one

  /// Throws UsageError if it is too long.
  static Shake straight(double length, double degrees);
  bool operator==(const Shake&) const = default;
};

struct FacePlan {
  FacePoints points;
  double confidence = 1;
  Shake shake = {};
  // As in FaceDegradation.
  std::optional<double> grain = {};
  std::optional<double> blur = {};
  std::optional<double> resolution = {};
  std::vector<ColourHint> hints = {};
  bool selected = true;
  int seed = 0;
  std::vector<Stroke> scratches = {};

  /// Throws Error if the points make no face.
  void moveTo(const FacePoints& moved);
  bool operator==(const FacePlan&) const = default;
};

/// One number of FaceDegradation. Flags, sliders and saved plans all iterate over kDegradationFields.
struct DegradationField {
  std::string_view key;
  std::string_view label;
  std::string_view help;
  double min;
  double max;
  std::optional<double> FaceDegradation::* specified;
  std::optional<double> FacePlan::* given;
};

inline constexpr std::array<DegradationField, 3> kDegradationFields{{
    {"blur", "Blur", "A Gaussian blur to remove first, as its σ in pixels. More sharpens harder.", 0,
     kMaxPhotoBlur, &FaceDegradation::blur, &FacePlan::blur},
    {"grain", "Grain", "Noise to remove first, in levels of 255. More smooths harder.", 0, kMaxPhotoNoise,
     &FaceDegradation::noise, &FacePlan::grain},
    {"resolution", "Resolution",
     "How many pixels across the face hold detail. Fewer leaves more to the prior.", kLeastResolution, 99999,
     &FaceDegradation::resolution, &FacePlan::resolution},
}};

struct PhotoPlan {
  PhotoOptions options = {};
  SamplingChoice sampling = {};
  std::vector<FacePlan> faces = {};

  /// The face whose frame holds `place` and whose centre is nearest.
  std::optional<size_t> faceUnder(Spot place) const;
  /// Gives the hint to the face under it, and a size to suit if it has none. Throws Error if there is none.
  void addHint(ColourHint hint);
  /// Gives each stroke to every ticked face whose frame it touches. Throws Error if none does.
  void addScratches(std::span<const Stroke> strokes);
  /// Throws Error if the points make no face, or lie outside a photo of this size.
  void addFace(const FacePoints& points, QSize photoSize);
  /// `face` need not be one of `faces`.
  FaceRequest makeRequest(const FacePlan& face, const Prior& prior) const;
  bool operator==(const PhotoPlan&) const = default;
};

/// A change to one face, or to all.
struct FaceWish {
  static constexpr std::array<std::string_view, 5> kOtherKeys{"seed", "right", "down", "turn", "scale"};

  int face;         ///< counted from 1; 0 for all
  std::string key;  ///< of kDegradationFields or kOtherKeys
  double value;
};

/// What is asked for before a photo has been seen.
struct PhotoWishes {
  PhotoOptions options = {};  ///< without its colour. Only a faded photo is corrected.
  SamplingChoice sampling = {};
  std::optional<Tone> tone = {};
  Shake shake = {};
  std::vector<FacePoints> added = {};  ///< numbered after the faces that are found
  std::vector<int> skipped = {};
  std::vector<FaceWish> changes = {};
  std::vector<ColourHint> hints = {};
  std::vector<Stroke> scratches = {};
  QSize maskSize = {};  ///< of the mask that the scratches come from, which the photo must have
};

/// Throws UsageError for an unknown key, or a value out of range.
void validate(const FaceWish& wish);
/// Finds the faces and estimates the tone. Throws Error if a wish does not fit the photo.
PhotoPlan planPhoto(const QImage& photo, const PhotoWishes& wishes = {}, const std::stop_token& stop = {});

}  // namespace dcts
