#pragma once

#include <QWidget>

#include "ui/learn/scrubber.h"

namespace dcts::ui {

/// The opened step's slide. A click on a part shows it large.
class StepView : public QWidget {
  Q_OBJECT

 public:
  explicit StepView(Scrubber& scrubber);

  /// The middle of a part's cell, in the widget.
  QPointF placeOf(learn::StepPart part) const;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  learn::Fit fit() const { return {size(), learn::StepSlide::kLeast}; }
  std::optional<learn::StepPart> partAt(QPointF place) const;
  void follow();
  void paintWait(learn::SlideCanvas& canvas) const;

  Scrubber& scrubber_;
  /// Of all that is painted, so that a change of anything else costs nothing.
  std::tuple<StepPointer, learn::StepPlace, std::optional<learn::StepPart>, QString> painted_;
};

}  // namespace dcts::ui
