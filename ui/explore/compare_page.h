#pragma once

#include <QTimer>

#include "ui/explore/explore_page.h"
#include "ui/support/run_history.h"

class QButtonGroup;
class QLabel;

namespace dcts::ui {

class HistoryList;
class RunCurvesView;
class Viewport;
class WipeView;

/// The history, and two of its runs side by side: the pinned ones, or else the one that is chosen.
class ComparePage : public ExplorePage {
  Q_OBJECT

 public:
  ComparePage(RunHistory& history, Viewport& viewport);

  Columns columns() const override { return columns_; }
  void setShown(bool shown) override;
  RecordPointer chosen() const override;
  std::shared_ptr<const Measurement> measurement() const override;
  void setCover(const QImage& cover, const QString& caption) override;
  bool hasResults() const override { return b_.run != nullptr; }
  std::function<Sheet()> sheet() const override;
  std::function<std::string()> table() const override;
  QString exportName() const override { return "runs"; }

 private:
  enum class Way { Wipe, Flicker, Difference };
  struct Side {
    RecordPointer run = {};
    QImage picture = {};
    QString caption = {};
    QString hint = {};
  };

  void refresh();
  void compare(const RecordPointer& a, const RecordPointer& b);
  void refreshView();

  RunHistory& history_;
  HistoryList* list_;
  WipeView* view_;
  QButtonGroup* ways_;
  QLabel* advice_;
  QLabel* facts_;
  RunCurvesView* curves_;
  Columns columns_{};
  Side a_;  ///< without a run, the input of the other
  Side b_;
  Side difference_;
  Side cover_;
  QTimer flicker_;
  bool flipped_ = false;
  bool shown_ = false;
};

}  // namespace dcts::ui
