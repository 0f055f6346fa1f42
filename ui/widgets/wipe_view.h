#pragma once

#include <QImage>
#include <QPolygonF>
#include <QStaticText>
#include <QWidget>

#include "base/strokes.h"

namespace dcts::ui {

class Viewport;

/// Two square pictures, one on each side of a divider that the person drags.
class WipeView : public QWidget {
  Q_OBJECT

 public:
  explicit WipeView(Viewport& viewport);

  /// Captions are the product's own wording, and are typeset.
  void setBefore(const QImage& image, const QString& caption);
  /// With a null image, "before" fills the view.
  void setAfter(const QImage& image, const QString& caption);
  /// While not null, this covers both.
  void setCover(const QImage& image, const QString& caption);
  /// One line of plain text over the foot of the picture.
  void setHint(const QString& hint);

  /// From 0, the left edge, to 1.
  void moveDivider(double share);
  QRect pictureBox() const;
  /// While this width on the screen is not 0, "after" fills the view, and a drag paints.
  void setBrush(double width);

 signals:
  /// In the pixels of a face.
  void painted(const dcts::Stroke& stroke);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  struct Layer {
    QImage image;
    QStaticText caption;
  };

  void fill(Layer& layer, const QImage& image, const QString& caption);
  void paintLayer(QPainter& painter, const Layer& layer, const QRect& part, Qt::Alignment corner) const;
  int dividerX() const;
  bool grabsDivider(QPointF point) const;
  QPointF shareOf(QPointF point) const;

  Viewport& viewport_;
  Layer before_;
  Layer after_;
  Layer cover_;
  QString hint_;
  double divider_ = 0.5;
  bool wiping_ = false;
  QPointF lastPoint_;
  double brush_ = 0;
  QPolygonF trail_;  ///< of the stroke under way
};

}  // namespace dcts::ui
