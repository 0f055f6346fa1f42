#pragma once

#include "cli/operator_flags.h"
#include "jobs/album/photo_plan.h"

namespace dcts {

/// The flags of restore that concern whole photos.
struct PhotoFlags {
  PhotoWishes wishes;
  std::optional<std::string> format;

  static constexpr const char* kGroup = "Photos (without --task)";

  void addTo(CLI::App& command);
  /// `wishes`, with what --noise, --kernel and --mask say. Throws UsageError, and Error for a bad file.
  PhotoWishes load(const OperatorFlags& op, const SamplingChoice& sampling) const;
};

}  // namespace dcts
