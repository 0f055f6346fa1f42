#pragma once

// From a plan to a saved photo, and what is said about it. Failures are thrown as Error.

#include "io/photo_file.h"
#include "jobs/album/photo_plan.h"
#include "jobs/result_file.h"

namespace dcts {

/// Of one photo, from 0 to 1.
using PhotoProgress = std::function<void(double share)>;
/// One result for each of the plan's faces.
std::vector<FaceResult> runFaces(Engine& engine, const Prior& prior, const QImage& photo,
                                 const PhotoPlan& plan, const PhotoProgress& progress = {},
                                 const std::stop_token& stop = {});
std::vector<RestoredFace> restoredFaces(std::span<const FaceResult> results);

enum class PhotoStatus { Restored, Unchanged, NoFace, Skipped, Failed };
/// In the order of PhotoStatus.
inline constexpr std::array<std::string_view, 5> kPhotoStatusKeys{"restored", "unchanged", "no-face",
                                                                  "skipped", "failed"};

struct PhotoReport {
  std::filesystem::path input = {};
  std::filesystem::path output = {};
  PhotoStatus status = PhotoStatus::Failed;
  PhotoPlan plan = {};
  std::vector<FaceResult> faces = {};    ///< without their layers
  std::vector<std::string> losses = {};  ///< what the output could not keep
  std::string error = {};
  std::string record = {};  ///< its name in a batch's ledger
  bool earlier = false;     ///< an earlier batch made it
  bool corrected = false;   ///< a person changed it in the review

  /// Such as "2 of 3 faces restored" or "No face found".
  std::string summary() const;
};

PhotoReport reportOf(const PhotoPlan& plan, std::span<const FaceResult> results);
/// The whole result, with the photo's tags and the note that it was restored. A TIFF's further pages are
/// restored here, with the options of `plan`, on `engine` or else on a temporary one.
PhotoFile composeResult(const PhotoFile& photo, const PhotoPlan& plan, std::span<const FaceResult> results,
                        const Prior& prior, const std::stop_token& stop = {}, Engine* engine = nullptr);
/// Returns what it could not keep.
std::vector<std::string> saveResult(const std::filesystem::path& file, const PhotoFile& result);
/// Throws UsageError unless a photo can be saved under this name.
void requirePhotoSuffix(const std::filesystem::path& file);

/// A face upright and close, in sRGB. `scale` takes the points to the picture's pixels.
QImage portraitOf(const QImage& picture, const QByteArray& profile, const FacePoints& points, int side,
                  double scale = 1);

}  // namespace dcts
