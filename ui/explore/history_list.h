#pragma once

#include <QListWidget>

#include "ui/support/run_history.h"

namespace dcts::ui {

/// The history, newest first. Each run has a pin, and names the settings that tell it from the others.
class HistoryList : public QListWidget {
  Q_OBJECT

 public:
  explicit HistoryList(RunHistory& history);

  /// Lists the runs anew, and keeps the choice.
  void refresh();
  /// By its number, and scrolls to it.
  void choose(int run);
  /// Null for an empty history.
  RecordPointer chosen() const;
  QRect pinBox(int row) const;

 protected:
  void mousePressEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;

 private:
  bool togglePinAt(QPoint point);

  RunHistory& history_;
  std::vector<RecordPointer> listed_;
};

}  // namespace dcts::ui
