#include "ui/widgets/viewport.h"

#include <QImage>
#include <QPainter>

namespace dcts::ui {

void Viewport::zoomBy(double factor, QPointF anchor) {
  const double side = std::clamp(visible_.width() / factor, 1 / kMaxZoom, 1.0);
  moveTo(visible_.topLeft() + anchor * (visible_.width() - side), side);
}

void Viewport::panBy(QPointF shift) {
  moveTo(visible_.topLeft() - shift * visible_.width(), visible_.width());
}

void Viewport::fit() {
  moveTo({}, 1);
}

void Viewport::moveTo(QPointF corner, double side) {
  visible_ = {std::clamp(corner.x(), 0.0, 1 - side), std::clamp(corner.y(), 0.0, 1 - side), side, side};
  emit changed();
}

void Viewport::paint(QPainter& painter, const QImage& image, const QRectF& box, int referenceWidth) const {
  constexpr double kFewPixels = 100;
  const QRectF whole(box.topLeft() - visible_.topLeft() * box.width() * zoom(), box.size() * zoom());
  painter.save();
  painter.setClipRect(box, Qt::IntersectClip);
  painter.setRenderHint(QPainter::SmoothPixmapTransform, referenceWidth * visible_.width() > kFewPixels);
  // The painter's own filter skips pixels when it reduces.
  const QSize pixels = (whole.size() * painter.device()->devicePixelRatio()).toSize();
  painter.drawImage(whole, pixels.width() < image.width()
                               ? image.scaled(pixels, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                               : image);
  painter.restore();
}

}  // namespace dcts::ui
