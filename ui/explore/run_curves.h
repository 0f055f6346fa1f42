#pragma once

#include <QWidget>

#include "jobs/history.h"

class QLabel;

namespace dcts::ui {

class ChartView;

/// The PSNR and the residual over σ, of one run or of two.
class RunCurvesView : public QWidget {
 public:
  struct Run {
    QString name;  ///< for the legend, where there are two
    QString input;
    Recipe recipe;
    RunCurves curves;
    bool scored;

    static Run of(const RunRecord& record, const QString& name = {});
  };

  RunCurvesView();

  void display(const std::vector<Run>& runs);

 private:
  QLabel* psnrFigure_;
  QLabel* residualFigure_;
  ChartView* psnr_;
  ChartView* residual_;
};

}  // namespace dcts::ui
