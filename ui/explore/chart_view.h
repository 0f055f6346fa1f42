#pragma once

#include <QWidget>

#include "ui/explore/chart.h"

class QPushButton;

namespace dcts::ui {

class ChartPlot;

/// A chart under a heading, with a button that exports it.
class ChartView : public QWidget {
  Q_OBJECT

 public:
  ChartView(const QString& name, QLayout* heading);

  void setChart(Chart chart);
  const Chart& chart() const { return chart_; }

 signals:
  void cellClicked(int cell);
  void exportWanted();

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  Chart chart_;
  ChartPlot* plot_;
  QPushButton* export_;
};

}  // namespace dcts::ui
