#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace dcts {

struct BatchPhoto {
  std::filesystem::path file;
  std::filesystem::path name;  ///< below the folder that it was found in
  bool named = false;          ///< it was given by itself, not found in a folder
};

struct SkippedPath {
  std::filesystem::path path;
  std::string reason;  ///< such as "hidden file"
};

/// Every file that was visited is in `photos` or `skipped`, or is counted in `outputCount`.
struct Gathering {
  std::vector<BatchPhoto> photos;
  std::vector<SkippedPath> skipped;
  int outputCount = 0;  ///< outputs of earlier batches
  std::vector<std::string> warnings;
};

/// Returns the files among `inputs`, in order, and the images in and below the directories, by name. Each
/// occurs once. Images are detected by content. Imports the legacy manifests of `target` and of each visited
/// directory, and throws Error if that fails.
Gathering gatherPhotos(std::span<const std::filesystem::path> inputs, const std::filesystem::path& target);

/// Returns the file name without its extension. The end of "Grandma 12.05.1956" is not an extension.
std::string getPhotoStem(const std::filesystem::path& file);

}  // namespace dcts
