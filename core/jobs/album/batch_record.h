#pragma once

// What is stored about each output of a batch, in the user's data directory (docs/files.md). A record is
// found by the output's path, or by its content after it has moved.

#include <nlohmann/json_fwd.hpp>

#include "jobs/album/photo_run.h"

namespace dcts {

struct BatchRecord {
  PhotoReport report;    ///< with absolute paths; its `record` identifies the photo and the settings
  std::string photoKey;  ///< a hash of the input's name and content
  std::string inputSha256;
  uintmax_t inputSize = 0;  ///< 0 if it is unknown
  std::string outputSha256 = {};
  uintmax_t outputSize = 0;
  int depth = 0;  ///< the number of subdirectories between the batch's output directory and the output
  PhotoOptions batchOptions = {};
  std::string batchSuffix = {};
  PhotoPlan basePlan = {};  ///< without the user's corrections
  int64_t writeTime = 0;    ///< as getCurrentTime()

  std::filesystem::path getOutputDirectory() const;
};

/// In nanoseconds since 1970.
int64_t getCurrentTime();
/// Takes a migrated document. Its paths stay as they are stored. Throws Error or a JSON exception.
BatchRecord parseBatchRecord(const nlohmann::ordered_json& json);

/// Returns the record of `file` if it is an output of a batch, even a moved, copied or edited one. A record
/// that cannot be read adds a message to `warnings`.
std::optional<BatchRecord> findBatchRecord(const std::filesystem::path& file,
                                           std::vector<std::string>* warnings = nullptr);
/// Returns the record that was last stored for the path `output`, whether or not that file exists.
std::optional<BatchRecord> readBatchRecord(const std::filesystem::path& output);

/// Makes `record` findable by the content of `file`, which is its output or is about to be renamed to it.
/// Throws Error.
void indexByContent(const BatchRecord& record, const std::filesystem::path& file);
/// Makes `record` findable by the path of its output. Throws Error.
void indexByPath(const BatchRecord& record);

inline constexpr int kThumbnailSize = 192;
/// Returns a JPEG with a row for each face, before at the left and after at the right, or with the centre of
/// a photo that has no face.
std::string renderThumbnails(const PhotoPlan& plan, const PhotoFile& photo, const PhotoFile& result);
/// Throws Error.
void storeThumbnails(const std::filesystem::path& output, std::string_view jpeg);
/// Returns a null image if `output` has none.
QImage loadThumbnails(const std::filesystem::path& output);

}  // namespace dcts
