#pragma once

#include <QTimer>
#include <QWidget>

#include "jobs/scorer.h"
#include "ui/support/background.h"

class QLabel;

namespace dcts::ui {

class Session;

/// What `dcts evaluate` would score the result on show, besides its PSNR. Hidden without an original.
class ResultScores : public QWidget {
  Q_OBJECT

 public:
  explicit ResultScores(Session& session);
  ~ResultScores() override { stop_.request_stop(); }

 private:
  struct Cell {
    MetricInfo metric;
    QWidget* part;
    QLabel* figure;
  };

  void refresh();
  void compute(const std::shared_ptr<Scorer>& scorer);
  void display(const MetricValues& values);

  Session& session_;
  std::vector<Cell> cells_;
  int serial_ = 0;  ///< of the result that is scored; 0 for none
  std::shared_ptr<Scorer> scorer_;
  QTimer resting_;  ///< the networks wait for a result that stays, so that they do not slow a drag
  std::stop_source stop_;
  Background background_;
};

}  // namespace dcts::ui
