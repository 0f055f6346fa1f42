#pragma once

// Plans and reports as ledgers, projects and --json hold them (docs/files.md). Reading throws Error, or what
// the JSON library throws for a missing or mistyped entry.

#include <nlohmann/json_fwd.hpp>

#include "jobs/album/photo_run.h"

namespace dcts {

/// What holds for the whole photo, under the names of its flags.
nlohmann::ordered_json photoSettingsJson(const PhotoOptions& options, const SamplingChoice& sampling,
                                         const Prior& prior);
/// All that tells two batches apart.
nlohmann::ordered_json toJson(const PhotoWishes& wishes, const Prior& prior);
/// The options of either of those, without a colour.
PhotoOptions photoOptionsFrom(const nlohmann::ordered_json& json);

nlohmann::ordered_json toJson(const PhotoPlan& plan);
PhotoPlan photoPlanFrom(const nlohmann::ordered_json& json);

/// The line that --json prints.
nlohmann::ordered_json toJson(const PhotoReport& report, const Prior& prior);
/// The "faces" of that line, and back.
nlohmann::ordered_json toJson(std::span<const FaceResult> faces);
std::vector<FaceResult> faceResultsFrom(const nlohmann::ordered_json& json);

/// The value of an enum whose keys stand in its order.
template <class Enum, class Keys>
Enum enumNamed(const Keys& keys, const std::string& key) {
  const auto found = std::ranges::find(keys, key);
  if (found == keys.end()) throw Error(text("\"", key, "\" is not known to this version of the program."));
  return Enum(found - keys.begin());
}

}  // namespace dcts
