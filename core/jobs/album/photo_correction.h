#pragma once

// The user's changes to a photo in a batch's review. They are stored by the photo's content, so they apply to
// every later batch, whatever the photo's name and the output directory.

#include "jobs/album/photo_plan.h"

namespace dcts {

struct PhotoCorrection {
  PhotoPlan basePlan;  ///< as the batch made it
  PhotoPlan plan;      ///< as the user left it
  int64_t writeTime = 0;

  /// Returns `newPlan` with every value that differs between `basePlan` and `plan` taken from `plan`.
  PhotoPlan applyTo(const PhotoPlan& newPlan) const;
};

/// Throws Error if the stored correction cannot be read.
std::optional<PhotoCorrection> loadCorrection(const std::string& inputSha256);
/// Throws Error.
void storeCorrection(const std::string& inputSha256, const PhotoCorrection& correction);

}  // namespace dcts
