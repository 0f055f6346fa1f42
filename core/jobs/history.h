#pragma once

// Finished runs as plain data. Records are immutable and shared, so a History is cheap to copy to a thread.

#include <memory>
#include <string>
#include <vector>

#include "engine/engine.h"
#include "jobs/result_file.h"

namespace dcts {

/// The scores of each outer step, at the noise level that the step started from.
struct RunCurves {
  std::vector<double> sigma;
  std::vector<double> residual;
  std::vector<double> psnr;  ///< empty without an original
};

struct RunRecord {
  std::string input;  ///< the name of the face or file, for people
  /// As it was made or read, and shared between runs. The σ_y that the run assumed is the recipe's.
  std::shared_ptr<const Measurement> measurement;
  Recipe recipe;
  Result result;
  RunCurves curves = {};  ///< may be empty
  std::string priorSha256 = {};
  std::string version = {};  ///< of the program that ran it
  int number = 0;            ///< from 1, given by History::add()
};

using RecordPointer = std::shared_ptr<const RunRecord>;

/// With a copy of the measurement if the recipe assumes another σ_y.
Job jobFor(const Recipe& recipe, const std::shared_ptr<const Measurement>& measurement);

/// Fills in the prior's sha256 and the version. It may hash the prior, so keep it off the window's thread.
RunRecord stamped(RunRecord record);

struct History {
  /// About 400 MB of results.
  static constexpr size_t kMaxRuns = 500;
  static constexpr size_t kMaxPins = 2;

  std::vector<RecordPointer> runs;  ///< oldest first
  std::vector<int> pinned;          ///< the numbers of the runs to compare, in the order of pinning

  /// Returns the run as it is kept: numbered, or the earlier record if the same run is here already. Past
  /// kMaxRuns, the oldest that is not pinned goes.
  RecordPointer add(RunRecord record);
  /// Null if there is none.
  RecordPointer find(int number) const;
  void remove(int number);
  bool isPinned(int number) const;
  /// "A" or "B" if this run, or the same one, is pinned; else empty.
  std::string pinLetter(const RunRecord& run) const;
  /// A pin too many takes the place of the latest, so that the first stays as the reference.
  void setPinned(int number, bool pin);

  bool operator==(const History&) const = default;
};

/// Whether both hold the same y of the same operator.
bool sameMeasurement(const Measurement& a, const Measurement& b);

}  // namespace dcts
