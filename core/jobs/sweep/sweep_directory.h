#pragma once

#include <set>

#include "jobs/outputs.h"
#include "jobs/sweep/sweep_results.h"

namespace dcts {

/// The output directory of a sweep. It never contains the files of two sweeps. Failures are thrown as Error.
class SweepDirectory {
 public:
  /// Creates and locks `directory`. Throws UsageError if `overwrite` forbids replacing a file, or if another
  /// sweep's files would remain and `overwrite` is not Forced. An empty `sheet` means sheet.png.
  SweepDirectory(const std::filesystem::path& directory, const std::filesystem::path& sheet,
                 const Sweep& sweep, std::vector<std::filesystem::path> inputs, Overwrite overwrite);

  const std::filesystem::path& getSheetPath() const { return sheet_; }
  void saveRun(const Sweep& sweep, const SweepOutcome& run);
  void saveSummary(const SweepResults& results);

 private:
  /// The first call deletes the earlier sweep, so that none of it remains after an interrupt.
  void write(const std::filesystem::path& file, const StagedFile::Writer& writer);

  std::filesystem::path directory_;
  std::filesystem::path sheet_;
  std::vector<std::filesystem::path> inputs_;
  Overwrite overwrite_;
  std::optional<FileLock> lock_;
  std::set<std::filesystem::path> earlierFiles_;
};

}  // namespace dcts
