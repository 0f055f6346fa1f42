#pragma once

#include <QWidget>

#include "ui/photo/review_grid.h"

class QLabel;
class QProgressBar;
class QPushButton;

namespace dcts::ui {

struct PhotoActions;

/// The review, over the batch's progress and its Restore button.
class BatchPage : public QWidget {
 public:
  BatchPage(BatchSession& batch, const PhotoActions& actions);

  ReviewGrid& grid() { return *grid_; }

 private:
  void refresh();
  void sumUp();
  void listSkippedPaths();

  BatchSession& batch_;
  QLabel* headline_;
  QLabel* subline_;
  QLabel* skipped_;
  ReviewGrid* grid_;
  QProgressBar* bar_;
  QLabel* status_;
  QPushButton* start_;
  QPushButton* stop_;
};

}  // namespace dcts::ui
