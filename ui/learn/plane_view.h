#pragma once

#include <QWidget>

#include "ui/learn/plane_handles.h"
#include "ui/learn/plane_lab.h"

namespace dcts::ui {

/// The plane's slide, with the handles by which it is changed.
class PlaneView : public QWidget {
  Q_OBJECT

 public:
  explicit PlaneView(PlaneLab& lab);

  /// Where a point of the plane lies in the widget.
  QPointF placeOf(plane::Point point) const { return map()(point) * fit().scale; }

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  learn::Fit fit() const { return {size(), learn::PlaneSlide::kLeast}; }
  learn::PlaneMap map() const { return learn::PlaneSlide::mapOf(fit().page); }
  plane::Point pointAt(QPointF place) const { return map()(place / fit().scale); }
  std::optional<PlaneHandle> handleAt(QPointF place) const;
  void hold(std::optional<PlaneHandle> handle);
  void moveHeld(plane::Point to);
  void addBlob(plane::Point centre);
  void removeHeldBlob();
  void weighHeldBlob(double factor);
  void paintHandles(learn::SlideCanvas& canvas) const;
  void follow();

  PlaneLab& lab_;
  std::optional<PlaneHandle> held_;  ///< under the mouse, or chosen with the keys
  plane::Point grip_;                ///< from the mouse to that handle
  std::shared_ptr<const plane::Outcome> describedOutcome_;
};

}  // namespace dcts::ui
