#pragma once

#include <QWidget>

#include "jobs/sweep/sweep_results.h"

class QComboBox;
class QLabel;
class QPushButton;

namespace dcts::ui {

class ChartView;

/// A sweep's scores: one over the axes, where that is best, and the same against time or another score.
class SweepPlots : public QWidget {
  Q_OBJECT

 public:
  SweepPlots();

  /// For a new sweep: offers the measures that it has, and the comparison that suits it.
  void prepare(const Sweep& sweep);
  void display(const SweepResults& results, int chosenCell);
  Measure measure() const;

 signals:
  /// The person chose other plots.
  void changed();
  void cellClicked(int cell);
  void narrowWanted();

 private:
  QComboBox* measure_;
  QComboBox* kind_;
  QComboBox* against_;
  QLabel* finding_;
  QPushButton* narrow_;
  ChartView* scores_;
  ChartView* tradeOff_;
};

}  // namespace dcts::ui
