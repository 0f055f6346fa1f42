#include "jobs/sweep/sweep_results.h"

#include <cmath>

#include "base/metrics.h"

namespace dcts {

QString formatMeasure(Measure measure, double value) {
  return QString::number(value, 'f', infoOf(measure).decimals) + richWording(infoOf(measure).unit);
}

Measured measureRun(const Result& result, const Measurement& measurement) {
  const auto& truth = measurement.truth;
  if (!truth) return {std::nullopt, std::nullopt, std::nullopt, result.residual, result.seconds};
  return {result.psnr, ssim(result.image, *truth), fineDetail(result.image, *truth), result.residual,
          result.seconds};
}

SweepResults::SweepResults(std::shared_ptr<const Sweep> sweep)
    : sweep_(std::move(sweep)), places_(sweep_->cells() * sweep_->rounds()) {
  for (auto& cells : statistics_) cells.resize(sweep_->cells());
}

void SweepResults::add(SweepOutcome outcome) {
  const bool first = outcome.round == 0;
  if (!first && outcome.record) {
    RunRecord light = *outcome.record;
    light.result.image = {};
    light.recipe.op = {};
    outcome.record = std::make_shared<const RunRecord>(std::move(light));
  }
  places_.at(outcome.round * sweep_->cells() + outcome.cell) = outcomes_.size();
  outcomes_.push_back(std::move(outcome));
  if (!first && outcomes_.size() % sweep_->cells() != 0) return;
  for (const MeasureInfo& info : kMeasures)
    if (!info.needsOriginal || sweep_->scored())
      statistics_.at(size_t(info.measure)) = summarize(info.measure);
}

const SweepOutcome* SweepResults::outcome(size_t cell, size_t round) const {
  const std::optional<size_t> place = places_.at(round * sweep_->cells() + cell);
  return place ? &outcomes_[*place] : nullptr;
}

RecordPointer SweepResults::record(size_t cell) const {
  return outcome(cell) != nullptr ? outcome(cell)->record : nullptr;
}

const std::vector<std::optional<Statistic>>& SweepResults::statistics(Measure measure) const {
  return statistics_.at(size_t(measure));
}

std::vector<std::optional<Statistic>> SweepResults::summarize(Measure measure) const {
  const auto forEachValue = [&](const auto& visit) {
    for (const SweepOutcome& run : outcomes_)
      if (const auto value = run.measured.at(size_t(measure)); value && run.round < roundsCounted())
        visit(run.cell, run.round, *value);
  };
  struct Average {
    double sum = 0;
    size_t count = 0;

    void add(double value) {
      sum += value;
      ++count;
    }
    double mean() const { return sum / double(count); }
  };
  std::vector<Average> cells(sweep_->cells()), levels(roundsCounted()), squares(sweep_->cells());
  forEachValue([&](size_t cell, size_t, double value) { cells[cell].add(value); });
  forEachValue(
      [&](size_t cell, size_t round, double value) { levels[round].add(value - cells[cell].mean()); });
  forEachValue([&](size_t cell, size_t round, double value) {
    // The level holds 1/C of this cell's own deviation, which the factor gives back. A lone cell has none.
    const auto others = double(levels[round].count - 1);
    const double deviation = value - cells[cell].mean();
    squares[cell].add(others == 0 ? std::pow(deviation, 2)
                                  : std::pow(deviation - levels[round].mean(), 2) * (others + 1) / others);
  });

  std::vector<std::optional<Statistic>> all(sweep_->cells());
  for (size_t cell = 0; cell < all.size(); ++cell)
    if (const size_t count = cells[cell].count; count > 0)
      all[cell] = {cells[cell].mean(), count > 1 ? std::sqrt(squares[cell].mean() / double(count - 1)) : 0,
                   count};
  return all;
}

std::optional<double> SweepResults::ideal(Measure measure) const {
  if (measure == Measure::Detail) return 1;
  if (measure != Measure::Residual) return {};
  double sum = 0;
  for (const SweepInput& input : sweep_->plan().inputs) sum += input.measurement->noise;
  return sum / double(sweep_->plan().inputs.size());
}

std::optional<size_t> SweepResults::best(Measure measure) const {
  const std::optional<double> target = ideal(measure);
  // The residual follows the assumed σ_y, so it cannot tell which one is right.
  if (sweep_->samplesOnly() || (measure == Measure::Residual && sweep_->varies("noise"))) return {};
  std::optional<size_t> leader;
  double least = 0;
  for (size_t cell = 0; cell < sweep_->cells(); ++cell) {
    const std::optional<Statistic>& statistic = statistics(measure)[cell];
    if (!statistic) continue;
    const double mean = statistic->mean;
    const double loss = target ? std::abs(mean - *target) : measure == Measure::Seconds ? mean : -mean;
    if (leader && loss >= least) continue;
    leader = cell;
    least = loss;
  }
  return leader;
}

}  // namespace dcts
