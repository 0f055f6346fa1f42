#pragma once

#include <QWidget>

#include "ui/photo/photo_layers.h"
#include "ui/photo/photo_tools.h"

namespace dcts::ui {

/// The whole photo, before and after on either side of a divider, at any zoom.
class PhotoCanvas : public QWidget {
  Q_OBJECT

 public:
  explicit PhotoCanvas(PhotoSession& session);

  /// 1 where a pixel of the result is one of the screen.
  double zoom() const { return scale() / actualScale(); }
  void showActualSize();
  bool fitted() const { return scale_ == 0; }
  void zoomBy(double factor) { zoomAround(factor, QRectF(rect()).center()); }
  void fit();
  /// From the photo's pixels to this widget's.
  QTransform view() const;
  bool upToDate() const { return layers_.upToDate(); }
  void showMarks(bool shown);
  /// Shown over the photo until it is set to nothing.
  void setNews(const QString& news);

 signals:
  void viewChanged();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  enum class Drag { Undecided, Wipe, Pan, Tool };

  double fitScale() const;
  double actualScale() const;
  double scale() const { return fitted() ? fitScale() : scale_; }
  void moveTo(QPointF centre, double scale);
  void zoomAround(double factor, QPointF anchor);
  void showSelected();
  void refresh();

  /// The part of this widget that the photo covers.
  QRect photoBox() const;
  bool wipes() const;
  int dividerX() const;
  bool nearDivider(QPointF point) const;
  void moveDivider(double share);
  void paintSide(QPainter& painter, QImage PhotoLayers::Layer::* side, const QRect& part) const;
  QString hint() const;

  PhotoSession& session_;
  PhotoLayers layers_;
  PhotoTools tools_;
  std::weak_ptr<const OpenPhoto> seen_;
  double scale_ = 0;  ///< 0 while the photo is fitted
  QPointF centre_;    ///< in the photo
  double divider_ = 0.5;
  Drag drag_ = Drag::Undecided;
  QPointF lastPoint_;
  std::optional<QPointF> keyPointer_;  ///< stands in for the mouse while a tool is worked by keys
  bool peeking_ = false;
  bool marks_ = true;
  QString news_;
};

}  // namespace dcts::ui
