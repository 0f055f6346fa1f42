#pragma once

#include <qcustomplot.h>

#include "ui/explore/chart.h"
#include "ui/theme/theme.h"

namespace dcts::ui {

/// Draws a Chart.
class ChartPlot : public QCustomPlot {
 public:
  enum class Medium {
    Screen,  ///< in the theme's colours, and terse: the panel around it has the title
    Print,
  };

  explicit ChartPlot(Medium medium);

  void display(const Chart& chart);
  /// Of the point at or near a place in the widget, or -1.
  int cellAt(const Chart& chart, QPointF place) const;

 private:
  class Caption;

  Theme colors() const;
  QColor seriesColor(size_t index, size_t count) const;
  void style(QCPAxis* axis, const ChartAxis& wanted, std::vector<double> values, int pixels);
  void drawSeries(const Chart& chart);
  void drawHeatMap(const Chart& chart);
  QString legendOf(const Chart& chart) const;

  bool print_;
  QFont small_;
  Caption* above_;
  Caption* axisName_;
  Caption* below_;
};

}  // namespace dcts::ui
