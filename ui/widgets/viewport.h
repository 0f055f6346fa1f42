#pragma once

#include <QObject>
#include <QPointF>
#include <QRectF>

class QImage;
class QPainter;

namespace dcts::ui {

/// The zoom and pan that several views share. Points are shares of a view's side, from 0 to 1.
class Viewport : public QObject {
  Q_OBJECT

 public:
  static constexpr double kMaxZoom = 32;

  double zoom() const { return 1 / visible_.width(); }
  /// The part of the picture on show, as shares of its side.
  QRectF visible() const { return visible_; }

  /// Keeps what lies under `anchor` in place.
  void zoomBy(double factor, QPointF anchor = {0.5, 0.5});
  void panBy(QPointF shift);
  void fit();

  /// Draws the visible part of `image` into `box`. The filter is nearest-neighbor if few pixels of an image
  /// of `referenceWidth` are visible, and bilinear otherwise. Images that are compared must pass the same
  /// value.
  void paint(QPainter& painter, const QImage& image, const QRectF& box, int referenceWidth) const;

 signals:
  void changed();

 private:
  void moveTo(QPointF corner, double side);

  QRectF visible_{0, 0, 1, 1};
};

}  // namespace dcts::ui
