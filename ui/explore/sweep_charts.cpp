#include "ui/explore/sweep_charts.h"

#include "jobs/sweep/sweep_report.h"
#include "ui/support/convert.h"

namespace dcts::ui {
namespace {

QString measureLabel(Measure measure) {
  const MeasureInfo& info = infoOf(measure);
  return qt(info.label) + (info.unit.empty() ? "" : " (" + qt(info.unit).trimmed() + ")");
}

QString variableLabel(const SweepVariable& variable) {
  return qt(variable.label) + (variable.symbol == variable.key ? "" : " " + richWording(variable.symbol));
}

ChartAxis measureAxis(Measure measure) {
  return {.label = measureLabel(measure), .leastSpan = 10 * std::pow(0.1, infoOf(measure).decimals)};
}

/// With `evenly`, and for words, the values stand at 0, 1, 2 and so on.
ChartAxis variableAxis(const Sweep& sweep, size_t index, bool evenly) {
  const SweepAxis& axis = sweep.plan().axes[index];
  evenly = evenly || !axis.variable->numeric;
  ChartAxis made{.label = variableLabel(*axis.variable),
                 .logarithmic = !evenly && axis.variable->logarithmic};
  for (size_t i = 0; i < axis.values.size(); ++i) {
    made.covers.push_back(evenly ? double(i) : axis.number(i));
    made.ticks.emplace_back(made.covers.back(),
                            qt(sweep.place(index == 0 ? i : i * sweep.columns())[index].value));
  }
  return made;
}

/// A series for each row, with a point for each cell that has run, at the x that `placeOf` gives it.
template <class Place>
Chart chartOfCells(const SweepResults& results, Measure measure, const Place& placeOf) {
  const Sweep& sweep = results.sweep();
  Chart chart{sweep.plan().axes[0].ordered() ? Chart::Kind::JoinedDots : Chart::Kind::Dots,
              measureLabel(measure), sweepNotes(results)};
  chart.notes[0].prepend(sweepTitle(sweep) + ". ");
  chart.y = measureAxis(measure);
  chart.decimals = infoOf(measure).decimals;
  chart.target = results.ideal(measure);
  chart.targetName = measure == Measure::Detail ? "the original" : richWording("σ_y");
  for (size_t cell = 0; cell < sweep.cells(); ++cell) {
    if (sweep.indexOn(0, cell) == 0) {
      const std::vector<Fact> place = sweep.place(cell);
      chart.series.push_back({richFacts(std::span(place).subspan(1)), {}});
    }
    if (const std::optional<Statistic>& value = results.statistics(measure)[cell])
      chart.series.back().points.push_back({placeOf(cell), value->mean, value->error, int(cell)});
  }
  return chart;
}

}  // namespace

Chart curvesOf(const SweepResults& results, Measure measure) {
  const ChartAxis across = variableAxis(results.sweep(), 0, false);
  Chart chart = chartOfCells(results, measure,
                             [&](size_t cell) { return across.covers[results.sweep().indexOn(0, cell)]; });
  for (ChartSeries& series : chart.series) std::ranges::sort(series.points, {}, &ChartPoint::x);
  chart.x = across;
  return chart;
}

Chart heatMapOf(const SweepResults& results, Measure measure) {
  const Sweep& sweep = results.sweep();
  Chart chart = chartOfCells(results, measure, [&](size_t cell) { return double(sweep.indexOn(0, cell)); });
  chart.kind = Chart::Kind::HeatMap;
  chart.x = variableAxis(sweep, 0, true);
  chart.y = variableAxis(sweep, 1, true);
  chart.y.reversed = true;
  return chart;
}

Chart tradeOffOf(const SweepResults& results, Measure measure, Measure against) {
  Chart chart = chartOfCells(results, measure, [&](size_t cell) {
    return results.statistics(against)[cell].value_or(Statistic{}).mean;
  });
  chart.title += " against " + measureLabel(against);
  chart.x = measureAxis(against);
  if (against == Measure::Seconds) {
    chart.kind = Chart::Kind::Dots;  // chance decides the order of runs that take equally long
    chart.x.covers = {0};
  }
  return chart;
}

}  // namespace dcts::ui
