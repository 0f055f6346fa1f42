#pragma once

// A sweep is a grid of cells, one for each combination of its axes' values. Every cell is run once per
// round, and a round is one input with one seed.

#include "jobs/facts.h"
#include "jobs/sampling_choice.h"
#include "jobs/sweep/axis.h"

namespace dcts {

struct SweepInput {
  std::string name;
  std::shared_ptr<const Measurement> measurement;
  std::optional<int> noiseSeed = {};  ///< as in Origin

  bool operator==(const SweepInput&) const = default;
};

struct SweepPlan {
  std::vector<SweepInput> inputs;
  SamplingChoice sampling;
  Prior prior;
  std::vector<SweepAxis> axes;  ///< across, and then perhaps down
  int samples = 1;              ///< consecutive seeds for each input
  /// Each cell's L, or its M where L varies, is chosen to come closest to this many denoiser calls.
  std::optional<int> equalCalls = {};
  std::optional<double> assumedNoise = {};  ///< in place of each measurement's σ_y
};

/// A plan that has been checked.
class Sweep {
 public:
  static constexpr size_t kMaxCells = 400;
  static constexpr size_t kMaxRuns = 100'000;
  static constexpr int kMaxCalls = 32'000;

  /// Throws UsageError for a plan that cannot run, and Error for a prior that is missing.
  explicit Sweep(SweepPlan plan);

  const SweepPlan& plan() const { return plan_; }
  bool varies(std::string_view key) const;
  /// Whether the cells are samples of one posterior: the seed alone varies.
  bool samplesOnly() const { return plan_.axes.size() == 1 && varies("seed"); }
  /// Whether every input has an original to score against.
  bool scored() const;

  size_t columns() const { return plan_.axes[0].values.size(); }
  size_t rows() const { return plan_.axes.size() > 1 ? plan_.axes[1].values.size() : 1; }
  /// Cells are numbered row by row.
  size_t cells() const { return columns() * rows(); }
  size_t rounds() const { return plan_.inputs.size() * plan_.samples; }
  /// The cell's place among the values of an axis.
  size_t indexOn(size_t axis, size_t cell) const { return axis == 0 ? cell % columns() : cell / columns(); }

  const SweepInput& input(size_t round) const { return plan_.inputs[round % plan_.inputs.size()]; }
  /// What a single run would be, given the plan's flags and the cell's values.
  Recipe recipe(size_t cell, size_t round = 0) const;
  /// The cell's value on each axis.
  std::vector<Fact> place(size_t cell) const;
  /// The same, and the L or M that equal calls led to.
  std::vector<Fact> label(size_t cell) const;
  /// The settings that all runs share.
  const std::vector<Fact>& heldFacts() const { return held_; }
  /// See describeDepartures().
  const std::string& departures() const { return departures_; }
  /// Whether both would make the same pictures in the same places.
  bool sameRuns(const Sweep& other) const;

 private:
  void requireRunnable() const;
  /// The option that equal calls set.
  const Option& balancer() const;

  SweepPlan plan_;
  std::vector<Prior> priors_;  ///< of an axis of priors
  std::vector<Fact> held_;
  std::string departures_;
};

/// Letters, digits and a few signs of `name`, less its ending, for use in a file's name.
std::string fileStem(const std::string& name);

}  // namespace dcts
