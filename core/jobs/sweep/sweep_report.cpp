#include "jobs/sweep/sweep_report.h"

#include "io/qt_types.h"
#include "jobs/display.h"
#include "jobs/picture_notes.h"

namespace dcts {
namespace {

QString counted(size_t count, const char* noun) {
  return QString("%1 %2%3").arg(count).arg(noun, count == 1 ? "" : "s");
}

QString cellCaption(const SweepResults& results, size_t cell) {
  const SweepOutcome* outcome = results.outcome(cell);
  if (outcome == nullptr || !outcome->record) return outcome == nullptr ? "Not run" : "Failed";
  const auto shown = [&](Measure measure) {
    const std::optional<Statistic>& statistic = results.statistics(measure)[cell];
    return statistic ? formatStatistic(measure, *statistic) : QString();
  };
  const QString cost =
      shown(Measure::Seconds) + ", " + counted(outcome->record->result.denoiserCalls, "call");
  const QString fit = "residual " + shown(Measure::Residual);
  if (!results.sweep().scored()) return fit + "<br>" + cost;
  return shown(Measure::Psnr) + ", detail " + shown(Measure::Detail) + "<br>" + fit +
         (results.roundsCounted() > 1 ? "<br>" : ", ") + cost;
}

}  // namespace

QString sweepTitle(const Sweep& sweep) {
  const SweepInput& first = sweep.input(0);
  const size_t others = sweep.plan().inputs.size() - 1;
  return QString::fromStdString(describeTask(first.measurement->op) + ": " + first.name).toHtmlEscaped() +
         (others > 0 ? " and " + counted(others, "other") : "");
}

QStringList sweepNotes(const SweepResults& results) {
  const Sweep& sweep = results.sweep();
  QStringList notes{richFacts(sweep.heldFacts()) + "."};
  if (const auto calls = sweep.plan().equalCalls) notes[0] += QString(" Held near %1 calls.").arg(*calls);
  if (sweep.varies("noise") || sweep.plan().assumedNoise)
    notes[0] += richWording(" σ_y is assumed; the measurement states " +
                            exactNumber(sweep.input(0).measurement->noise) + ".");
  if (sweep.rounds() > 1)
    notes << QString("Scores are means ± paired standard errors over %1 of %2 (%3, %4).")
                 .arg(results.roundsCounted())
                 .arg(counted(sweep.rounds(), "round"), counted(sweep.plan().inputs.size(), "input"),
                      counted(sweep.plan().samples, "seed"));
  return notes << richWording(sweep.departures()) + " " + kSoftware + ".";
}

QString formatStatistic(Measure measure, const Statistic& statistic) {
  if (statistic.count == 1) return formatMeasure(measure, statistic.mean);
  return QString::number(statistic.mean, 'f', infoOf(measure).decimals) + " ± " +
         formatMeasure(measure, statistic.error);
}

std::optional<MeanAndSpread> meanAndSpread(const SweepResults& results) {
  if (!results.sweep().samplesOnly()) return {};
  std::vector<const Image*> samples;
  for (size_t cell = 0; cell < results.sweep().cells(); ++cell)
    if (const RecordPointer record = results.record(cell)) samples.push_back(&record->result.image);
  if (samples.size() < 2) return {};
  return meanAndSpread(samples);
}

QString describeMap(const PixelMap& map) {
  return QString("RMS %1 of 255 levels; white is %2").arg(map.rms(), 0, 'f', 1).arg(map.white());
}

Sheet sweepSheet(const SweepResults& results) {
  constexpr size_t kLongestRow = 6;
  const Sweep& sweep = results.sweep();
  const Measurement& measurement = *sweep.input(0).measurement;
  const size_t lines = sweep.rows() > 1 ? 1 : (sweep.columns() + kLongestRow - 1) / kLongestRow;
  Sheet sheet{sweepTitle(sweep), sweepNotes(results), {}, {}, int((sweep.columns() + lines - 1) / lines)};
  sheet.references.push_back({toQImage(pictureOf(measurement)), "Input y"});
  if (measurement.truth) sheet.references.push_back({toQImage(*measurement.truth), "Original"});
  if (const auto samples = meanAndSpread(results)) {
    sheet.references.push_back(
        {toQImage(samples->mean), "Mean",
         measurement.truth ? formatMeasure(Measure::Psnr, psnr(samples->mean, *measurement.truth)) : ""});
    sheet.references.push_back({samples->spread.picture(), "Spread", describeMap(samples->spread)});
  }
  for (size_t cell = 0; cell < sweep.cells(); ++cell) {
    const RecordPointer record = results.record(cell);
    sheet.panels.push_back({record ? toQImage(record->result.image) : QImage(), richFacts(sweep.label(cell)),
                            cellCaption(results, cell)});
  }
  return sheet;
}

}  // namespace dcts
