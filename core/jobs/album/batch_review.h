#pragma once

// The outputs of finished batches: listing them, and correcting one. Failures are thrown as Error.

#include "jobs/album/batch_record.h"
#include "jobs/album/gather.h"

namespace dcts {

/// Returns the newest record of each photo whose batch wrote to `outputDirectory`, oldest first. An input
/// that was renamed is searched for among `photos`.
std::vector<BatchRecord> loadReview(const std::filesystem::path& outputDirectory,
                                    std::span<const BatchPhoto> photos = {});
/// Whether a batch wrote to `directory`, and its outputs are at least half of the images there.
bool isOutputDirectory(const std::filesystem::path& directory);

/// Reads the input of `report`. Throws if it has changed since the batch.
PhotoFile reopenPhoto(const PhotoReport& report);
/// Stores `plan` as the photo's correction, and replaces the output of `report`. An output that was edited or
/// write-protected stays, and the new one gets another name.
PhotoReport keepCorrection(const PhotoReport& report, const PhotoFile& photo, const PhotoPlan& plan,
                           std::span<const FaceResult> results, const Prior& prior);

/// A face in the review, or a photo that has none.
struct ReviewItem {
  size_t report;
  std::optional<size_t> face;
  bool doubtful;  ///< it is worth a person's look
};

/// Doubtful faces first, worst first; then failures, photos without a face, and the rest in order.
std::vector<ReviewItem> reviewOrder(std::span<const PhotoReport> reports);
/// Such as "12 photos: 9 restored, 2 with no face, 1 failed".
std::string batchSummary(std::span<const PhotoReport> reports);

}  // namespace dcts
