#pragma once

// Many photos into one folder, for the window and the command alike.

#include <map>
#include <set>

#include "base/stopwatch.h"
#include "jobs/album/batch_review.h"

namespace dcts {

struct BatchRequest {
  std::vector<BatchPhoto> photos;
  std::filesystem::path folder;
  PhotoWishes wishes = {};
  Prior prior = {};
  std::string suffix = {};  ///< of every result; empty for each photo's own format
  std::string label = {};   ///< goes at the end of every result's name
};

struct BatchProgress {
  size_t photo = 0;  ///< the one under way, counted from 0
  double share = 0;  ///< of the work that was left at the start
  std::optional<double> secondsLeft = {};
};

/// For one thread at a time. Several batches may write to one directory, and nothing in it is ever replaced.
class PhotoBatch {
 public:
  using Progress = std::function<void(const BatchProgress&)>;

  /// Throws Error if a prior's file cannot be read.
  explicit PhotoBatch(BatchRequest request);

  bool finished() const { return next_ == request_.photos.size(); }
  /// Restores the next photo, unless an earlier batch has done so with the same explicit options. A failure
  /// is in the report. After Stopped, the same photo is next.
  PhotoReport restoreNext(Engine& engine, const Progress& progress = {}, const std::stop_token& stop = {});
  /// Returns the messages since the last call about records that could not be read or written.
  std::vector<std::string> takeWarnings() { return std::exchange(warnings_, {}); }

 private:
  PhotoReport restore(const BatchPhoto& photo, Engine& engine, const PhotoProgress& progress,
                      const std::stop_token& stop);
  std::string claimPhotoKey(const BatchPhoto& photo, const std::string& sha256);
  /// Returns the newest record of the photo with the request's settings whose output is still an image.
  std::optional<BatchRecord> findEarlierRecord(const BatchPhoto& photo, const std::string& photoKey);
  /// Writes `result` under the first available name, and completes `record`.
  void writeOutput(const BatchPhoto& photo, const PhotoFile& result, BatchRecord& record);
  /// Whether the existing `file` can serve as the output of `record`.
  bool isEquivalentOutput(const std::filesystem::path& file, const BatchRecord& record) const;
  /// Calls `store`, and turns its first failure into a warning: a batch needs no writable data directory.
  void tryStore(const std::function<void()>& store);

  BatchRequest request_;
  std::array<std::string, 2> settingsKeys_;  ///< in the current format, and in format 1
  std::set<std::filesystem::path> inputs_;
  std::set<std::filesystem::path> scannedDirectories_;
  std::multimap<std::string, BatchRecord> earlierRecords_;  ///< by PhotoReport::record
  std::map<std::string, std::filesystem::path> claimedKeys_;
  std::vector<std::string> warnings_;
  bool storeFailed_ = false;
  size_t next_ = 0;
  int worked_ = 0;  ///< photos that were neither failures nor done before
  double workedSeconds_ = 0;
};

}  // namespace dcts
