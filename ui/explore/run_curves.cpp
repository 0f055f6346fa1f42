#include "ui/explore/run_curves.h"

#include "jobs/picture_notes.h"
#include "jobs/sweep/sweep_results.h"
#include "ui/explore/chart_view.h"
#include "ui/support/convert.h"
#include "ui/widgets/controls.h"

namespace dcts::ui {
namespace {

ChartView* curveView(const QString& name, QLabel* figure, const QString& help) {
  figure->setWordWrap(false);
  auto* view =
      new ChartView(name + " over σ", row({label(name), label("over σ", Type::Note), kStretch, figure}, 6));
  view->setToolTip(typeset(help));
  return view;
}

Chart chartOverSigma(const std::vector<RunCurvesView::Run>& runs, const QString& name, double leastSpan,
                     std::vector<double> RunCurves::* values) {
  Chart chart{Chart::Kind::Lines, name + " over σ"};
  chart.x = {.label = "Noise level σ", .logarithmic = true, .reversed = true};
  chart.y = {.label = name, .leastSpan = leastSpan};
  for (const RunCurvesView::Run& run : runs) {
    ChartSeries& series = chart.series.emplace_back(ChartSeries{run.name, {}});
    const std::vector<double>& curve = run.curves.*values;
    for (size_t i = 0; i < std::min(curve.size(), run.curves.sigma.size()); ++i)
      series.points.push_back({run.curves.sigma[i], curve[i]});
    const Settings& settings = run.recipe.settings;
    if (optionNamed("sigma-min").appliesTo(settings.sampler))
      chart.x.covers.insert(chart.x.covers.end(), {settings.sigmaMin, settings.sigmaMax});
    chart.notes << QString("%1%2: %3. %4. %5")
                       .arg(run.name.isEmpty() ? "" : run.name + ". ", qt(describeTask(run.recipe.op)),
                            run.input.toHtmlEscaped(), richFacts(factsOf(run.recipe)),
                            qt(describeDepartures({&settings, 1})));
  }
  chart.notes << kSoftware;
  return chart;
}

/// Where a residual stands to σ_y, in words that need no original.
QString describeFit(double residual, double noise) {
  constexpr double kSlack = 0.1;  // of σ_y
  if (noise == 0) return {};
  return residual > (1 + kSlack) * noise   ? "above σ_y, "
         : residual < (1 - kSlack) * noise ? "below σ_y, "
                                           : "near σ_y, ";
}

}  // namespace

RunCurvesView::Run RunCurvesView::Run::of(const RunRecord& record, const QString& name) {
  return {name, qt(record.input), record.recipe, record.curves, record.measurement->truth.has_value()};
}

RunCurvesView::RunCurvesView()
    : psnrFigure_(label({}, Type::Note)),
      residualFigure_(label({}, Type::Note)),
      psnr_(curveView("PSNR", psnrFigure_, "How close the estimate is to the original at each noise level.")),
      residual_(
          curveView("Residual", residualFigure_,
                    "The RMS of y − A(estimate). A good fit ends near σ_y, the dashed line: below it the "
                    "result copies the noise, and above it ignores the input.")) {
  residualFigure_->setTextFormat(Qt::RichText);
  residualFigure_->setObjectName("Fit");
  setLayout(column({{psnr_, 1}, {residual_, 1}}, 2));
}

void RunCurvesView::display(const std::vector<Run>& runs) {
  psnr_->setHidden(!runs.empty() && std::ranges::none_of(runs, &Run::scored));
  psnr_->setChart(chartOverSigma(runs, "PSNR (dB)", 1, &RunCurves::psnr));
  Chart fit = chartOverSigma(runs, "Residual", 0.01, &RunCurves::residual);
  if (!runs.empty() && runs.front().recipe.noise == runs.back().recipe.noise)
    fit.target = runs[0].recipe.noise;
  fit.targetName = richWording("σ_y");
  residual_->setChart(std::move(fit));

  const RunCurves none;
  const RunCurves& curves = runs.size() == 1 ? runs[0].curves : none;
  psnrFigure_->setText(curves.psnr.empty() ? "" : formatMeasure(Measure::Psnr, curves.psnr.back()));
  residualFigure_->setText(curves.residual.empty()
                               ? ""
                               : typeset(describeFit(curves.residual.back(), runs[0].recipe.noise) +
                                         shortNumber(curves.residual.back())));
}

}  // namespace dcts::ui
