#pragma once

// Finding the faces of a real photo, and composing their restorations into it. restore_face.h has the step
// in between.
//
// A photo is an upright QImage of any format. All of this is safe on any thread, and what takes a stop token
// is too slow for the window's. Failures are thrown as Error, and a requested stop as Stopped.

#include <QImage>
#include <filesystem>
#include <memory>
#include <span>
#include <stop_token>
#include <string>

#include "photo/face_data.h"

namespace dcts {

inline constexpr std::array<int, 3> kEnlargements{1, 2, 4};
/// In the order of Tone.
inline constexpr std::array<std::string_view, 4> kToneKeys{"colour", "gray", "sepia", "faded"};
/// For whoever offers colorizing to show.
inline constexpr std::string_view kColourCoverage =
    "Colour covers each face and most of its hair, and fades around them. The rest keeps its tone.";
/// The same for the brush.
inline constexpr std::string_view kScratchCoverage =
    "Only scratches inside a face's square frame are removed. The rest of the photo stays as it is.";

inline constexpr double kDefaultDetail = 0.8;

struct PhotoOptions {
  // Changing one of these needs the faces restored again.
  PhotoColour colour;
  bool colorize = false;  ///< acts on a monochrome photo only, as do the hints

  // Changing one of these needs composing alone.
  double strength = 1;         ///< from 0, the photo untouched, to 1
  int enlargement = 1;         ///< one of kEnlargements
  bool correctFading = false;  ///< stretches the whole photo between `colour`'s black and white

  // Changing one of these needs the faces restored again.
  double detail = kDefaultDetail;      ///< as BlindSpec::detail
  std::filesystem::path network = {};  ///< a conditional network in place of the bundled one

  bool operator==(const PhotoOptions&) const = default;
};

PhotoColour estimateColour(const QImage& photo);

/// Every face, from left to right.
std::vector<PhotoFace> findFaces(const QImage& photo, const std::stop_token& stop = {});
/// The face upright in its frame, for a thumbnail.
QImage alignedFace(const QImage& photo, const FacePoints& points, int side = kFaceSide);

enum class FaceOutcome { Restored, Clean, Unticked };
/// In the order of FaceOutcome.
inline constexpr std::array<std::string_view, 3> kFaceOutcomeKeys{"restored", "clean", "unticked"};
/// From here up, a face is worth a person's look.
inline constexpr double kDoubtful = 0.5;

/// What a restoration changes in the photo, at the photo's resolution.
struct FaceLayer;

/// Cheap to copy. Keep one per seed to offer candidates.
struct RestoredFace {
  PhotoFace face;
  FaceOutcome outcome = FaceOutcome::Clean;
  double doubt = 0;         ///< from 0 to 1
  std::string reason = {};  ///< a sentence on the largest part of the doubt; empty below kDoubtful
  int denoiserCalls = 0;
  double seconds = 0;                           ///< sampling alone
  std::shared_ptr<const FaceLayer> layer = {};  ///< null unless restored
};

/// The photo's pixels that a face can change.
QRect faceBounds(const QImage& photo, const FacePoints& points);

/// The whole result. It keeps the photo's depth, alpha, colour space and text, and its format too, except
/// that palettes and premultiplied or float pixels are widened or straightened, and colorized gray becomes
/// RGB. Throws Error if enlarging would pass kMaxMegapixels.
QImage composePhoto(const QImage& photo, std::span<const RestoredFace> faces, const PhotoOptions& options,
                    const std::stop_token& stop = {});
/// The part of composePhoto() that shows `region` of the photo, in a time that follows the region's size.
QImage composeRegion(const QImage& photo, std::span<const RestoredFace> faces, const PhotoOptions& options,
                     const QRect& region, const std::stop_token& stop = {});
/// The result at the size of `reduced`, a smaller copy of the whole photo: for a view that follows a slider.
QImage composeReduced(const QImage& reduced, QSize photoSize, std::span<const RestoredFace> faces,
                      const PhotoOptions& options);

}  // namespace dcts
