#include "ui/explore/sweep_plots.h"

#include "jobs/sweep/sweep_report.h"
#include "ui/explore/chart_view.h"
#include "ui/explore/form.h"
#include "ui/explore/sweep_charts.h"
#include "ui/support/convert.h"

namespace dcts::ui {
namespace {

constexpr std::array<const char*, kMeasures.size()> kBestWording{
    "Highest PSNR", "Highest SSIM", "Fine detail closest to 1", "Residual closest to σ_y", "Quickest"};
constexpr std::array<const char*, kMeasures.size()> kMeasureHelp{
    "How close the result is to the original. Blur scores well too, so look at fine detail as well.",
    "Likeness of local structure to the original, up to 1.",
    "How much fine texture the result has, where the original has 1. Blur lowers it, and noise raises it.",
    "The RMS of y − A(result). Above σ_y the result ignores the input, and below it copies the noise.",
    "Seconds of sampling for one run."};

bool canNarrow(const Sweep& sweep) {
  return std::ranges::any_of(sweep.plan().axes,
                             [](const SweepAxis& axis) { return axis.ordered() && axis.values.size() > 1; });
}

bool atAnEdge(const Sweep& sweep, size_t cell) {
  for (size_t i = 0; i < sweep.plan().axes.size(); ++i) {
    const SweepAxis& axis = sweep.plan().axes[i];
    const size_t index = sweep.indexOn(i, cell);
    if (axis.ordered() && (index == 0 || index + 1 == axis.values.size()) &&
        axis.number(index) > axis.variable->min && axis.number(index) < axis.variable->max)
      return true;
  }
  return false;
}

QString rangeOf(const SweepResults& results, Measure measure) {
  std::vector<double> means;
  for (const std::optional<Statistic>& statistic : results.statistics(measure))
    if (statistic) means.push_back(statistic->mean);
  if (means.size() < 2) return {};
  const auto [low, high] = std::ranges::minmax(means);
  return QString("%1 ranges from %2 to %3")
      .arg(qt(infoOf(measure).label), formatMeasure(measure, low), formatMeasure(measure, high));
}

QString findingOf(const SweepResults& results, Measure measure) {
  const std::optional<size_t> best = results.best(measure);
  const std::optional<Statistic> score = best ? results.statistics(measure)[*best] : std::nullopt;
  if (!best || !score || results.outcomes().size() < 2) return rangeOf(results, measure);
  return QString("★ %1%2%5<br><b>%3</b>, %4")
      .arg(richWording(kBestWording.at(size_t(measure))), results.complete() ? "" : " so far",
           richFacts(results.sweep().place(*best)), formatStatistic(measure, *score).replace(' ', "&nbsp;"),
           results.complete() && atAnEdge(results.sweep(), *best) ? ", at an end" : "");
}

void offerMeasures(QComboBox* box, bool scored, Measure wanted) {
  box->clear();
  for (const MeasureInfo& info : kMeasures) {
    if (info.needsOriginal && !scored) continue;
    box->addItem(qt(info.label), int(info.measure));
    box->setItemData(box->count() - 1, typeset(kMeasureHelp.at(size_t(info.measure))), Qt::ToolTipRole);
  }
  box->setCurrentIndex(std::max(box->findData(int(wanted)), 0));
}

}  // namespace

SweepPlots::SweepPlots()
    : measure_(comboBox("Score", {})),
      kind_(comboBox("Plot", {"Heat map", "Curves"})),
      against_(comboBox("Against", {})),
      finding_(richNote("Finding")),
      narrow_(button("Look closer")),
      scores_(new ChartView("scores", row({measure_, kind_, kStretch}, space::kHair))),
      tradeOff_(new ChartView("trade-off", row({label("Against", Type::Note), against_, kStretch}))) {
  for (QComboBox* box : {measure_, against_}) {
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    offerMeasures(box, true, Measure::Psnr);
  }
  kind_->hide();
  narrow_->hide();
  narrow_->setToolTip("Sweep again, with finer steps around the starred cell");
  finding_->setForegroundRole(QPalette::WindowText);
  finding_->setMinimumHeight(kControlHeight + space::kHair);
  setLayout(column({{scores_, 6}, row({{finding_, 1}, narrow_}), {tradeOff_, 5}}, space::kHair));
  for (const QComboBox* box : {measure_, kind_, against_})
    connect(box, &QComboBox::activated, this, &SweepPlots::changed);
  for (const ChartView* view : {scores_, tradeOff_})
    connect(view, &ChartView::cellClicked, this, &SweepPlots::cellClicked);
  connect(narrow_, &QPushButton::clicked, this, &SweepPlots::narrowWanted);
}

Measure SweepPlots::measure() const {
  return Measure(measure_->currentData().toInt());
}

void SweepPlots::prepare(const Sweep& sweep) {
  const bool timesDiffer =
      sweep.varies("sampler") || sweep.varies("prior") ||
      (!sweep.plan().equalCalls && (sweep.varies("outer-steps") || sweep.varies("inner-steps")));
  const bool wasScored = measure_->findData(int(Measure::Psnr)) >= 0;
  offerMeasures(measure_, sweep.scored(), wasScored ? measure() : Measure::Psnr);
  offerMeasures(against_, sweep.scored(),
                timesDiffer || !sweep.scored() ? Measure::Seconds : Measure::Detail);
  kind_->setVisible(sweep.plan().axes.size() > 1);
}

void SweepPlots::display(const SweepResults& results, int chosenCell) {
  const bool map = results.sweep().plan().axes.size() > 1 && kind_->currentIndex() == 0;
  Chart scores = map ? heatMapOf(results, measure()) : curvesOf(results, measure());
  Chart tradeOff = tradeOffOf(results, measure(), Measure(against_->currentData().toInt()));
  scores.chosenCell = tradeOff.chosenCell = chosenCell;
  scores_->setChart(std::move(scores));
  tradeOff_->setChart(std::move(tradeOff));
  measure_->setToolTip(typeset(kMeasureHelp.at(size_t(measure()))));
  finding_->setText(findingOf(results, measure()));
  narrow_->setVisible(results.complete() && results.best(measure()) && canNarrow(results.sweep()));
}

}  // namespace dcts::ui
