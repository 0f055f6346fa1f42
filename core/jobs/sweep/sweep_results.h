#pragma once

#include "jobs/sweep/sweep.h"

namespace dcts {

enum class Measure { Psnr, Ssim, Detail, Residual, Seconds };

struct MeasureInfo {
  Measure measure;
  std::string_view key;  ///< its column in a table
  std::string_view label;
  std::string_view unit;
  int decimals;
  bool needsOriginal;
};

inline constexpr std::array<MeasureInfo, 5> kMeasures{
    {{Measure::Psnr, "psnr", "PSNR", " dB", 2, true},
     {Measure::Ssim, "ssim", "SSIM", "", 3, true},
     {Measure::Detail, "fine_detail", "Fine detail", "", 2, true},
     {Measure::Residual, "residual", "Residual", "", 4, false},
     {Measure::Seconds, "seconds", "Time", " s", 2, false}}};

inline const MeasureInfo& infoOf(Measure measure) {
  return kMeasures.at(size_t(measure));
}
/// Such as "29.41 dB".
QString formatMeasure(Measure measure, double value);

/// In the order of kMeasures.
using Measured = std::array<std::optional<double>, kMeasures.size()>;
Measured measureRun(const Result& result, const Measurement& measurement);

/// One run of a sweep.
struct SweepOutcome {
  size_t cell;
  size_t round;
  RecordPointer record = {};  ///< null if it failed
  Measured measured = {};
  std::string error = {};
};

struct Statistic {
  double mean;
  /// The standard error of the mean, once each round's own level is taken out: some faces score higher in
  /// every cell, which says nothing about how cells compare. 0 for a single run.
  double error;
  size_t count;
};

/// What a sweep has made so far. Of rounds after the first it keeps the numbers, but no picture or kernel.
class SweepResults {
 public:
  explicit SweepResults(std::shared_ptr<const Sweep> sweep);

  void add(SweepOutcome outcome);

  const Sweep& sweep() const { return *sweep_; }
  const std::shared_ptr<const Sweep>& sharedSweep() const { return sweep_; }
  /// In the order of their coming.
  const std::vector<SweepOutcome>& outcomes() const { return outcomes_; }
  bool complete() const { return outcomes_.size() == sweep_->cells() * sweep_->rounds(); }
  /// Null while that run is to come.
  const SweepOutcome* outcome(size_t cell, size_t round = 0) const;
  /// The run on show in a cell, or null.
  RecordPointer record(size_t cell) const;

  /// The rounds that the statistics cover: the first, and those that every cell has had. So cells are always
  /// compared on the same inputs and seeds.
  size_t roundsCounted() const { return std::max<size_t>(outcomes_.size() / sweep_->cells(), 1); }
  /// For each cell.
  const std::vector<std::optional<Statistic>>& statistics(Measure measure) const;
  /// The value that a perfect run would have, for measures where higher or lower is not simply better.
  std::optional<double> ideal(Measure measure) const;
  /// The cell with the highest score, the least time, or the mean closest to ideal(). Among samples
  /// of one posterior none is best.
  std::optional<size_t> best(Measure measure) const;

 private:
  std::vector<std::optional<Statistic>> summarize(Measure measure) const;

  std::shared_ptr<const Sweep> sweep_;
  std::vector<SweepOutcome> outcomes_;
  std::vector<std::optional<size_t>> places_;  ///< in `outcomes_`, round by round
  std::array<std::vector<std::optional<Statistic>>, kMeasures.size()> statistics_;
};

}  // namespace dcts
