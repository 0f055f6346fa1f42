#pragma once

#include "ui/explore/explore_page.h"
#include "ui/explore/sweeper.h"
#include "ui/restore/shared.h"

class QLabel;

namespace dcts::ui {

class PictureGrid;
class PlanControls;
class RunCurvesView;
class SubjectPanel;
class SweepPlots;
class Viewport;

/// A sweep: when it runs, its grid and its plots. Samples of one posterior also get their mean and spread.
class SweepPage : public ExplorePage {
  Q_OBJECT

 public:
  SweepPage(const Shared& shared, const SubjectPanel& subject, PlanControls* controls, Viewport& viewport);

  Columns columns() const override { return columns_; }
  void setShown(bool shown) override;
  RecordPointer chosen() const override;
  std::shared_ptr<const Measurement> measurement() const override;
  void setCover(const QImage& cover, const QString& caption) override;
  bool hasResults() const override;
  std::function<Sheet()> sheet() const override;
  std::function<std::string()> table() const override;
  QString exportName() const override;

  /// Runs what the controls say however long that takes, or goes on with it after a stop.
  void run();
  void stop();
  const Sweeper& sweeper() const { return sweeper_; }
  bool resumable() const;
  /// Why the controls' plan cannot run, or else empty.
  const QString& problem() const { return problem_; }
  /// A line on what runs or would run.
  QString status() const;

 private:
  void replanSoon();
  void replan();
  void adopt(bool start);
  void refresh();
  void refreshGrid();
  void refreshSummary();
  void refreshLive();

  Shared shared_;
  const SubjectPanel& subject_;
  PlanControls* controls_;
  QLabel* held_;
  PictureGrid* summary_;  ///< the mean and the spread
  PictureGrid* grid_;
  SweepPlots* plots_;
  RunCurvesView* curves_;
  Columns columns_{};
  Sweeper sweeper_;
  std::shared_ptr<const Sweep> planned_;  ///< null while the plan is incomplete or wrong
  bool plannedIsOnShow_ = false;
  double plannedSeconds_ = 0;
  QString problem_;
  bool shown_ = false;
  bool asked_ = false;     ///< Run was pressed before the plan was complete
  bool precious_ = false;  ///< the sweep on show is long, so no mere change of a control replaces it
  size_t summarized_ = 0;  ///< the samples in `summary_`
  QTimer replanning_;
};

}  // namespace dcts::ui
