#include "ui/widgets/overlay.h"

#include "ui/theme/icons.h"
#include "ui/widgets/controls.h"

namespace dcts::ui {

void paintTag(QPainter& painter, QStaticText text, const QRect& within, Qt::Alignment place) {
  painter.setFont(fontOf(Type::Note));
  text.prepare({}, painter.font());
  const QSize size(int(text.size().width()) + 2 * space::kTight, 24);
  const QRect tag =
      QStyle::alignedRect(Qt::LeftToRight, place, size, within.marginsRemoved(QMargins() + space::kNormal));
  paintBox(painter, tag, QColor(16, 16, 16, 190));
  painter.setPen(Qt::white);
  painter.drawStaticText(tag.left() + space::kTight, tag.top() + 4, text);
}

QStaticText plainTag(const QString& words) {
  QStaticText text(words);
  text.setTextFormat(Qt::PlainText);
  return text;
}

void paintDivider(QPainter& painter, const QRect& box, int x) {
  // The grip sits below the mouth, clear of what people look at.
  const QPoint grip(std::clamp(x, box.left() + kGripRadius, box.right() + 1 - kGripRadius),
                    box.top() + box.height() * 7 / 8);
  painter.fillRect(x - 1, box.top(), 2, box.height(), QColor(255, 255, 255, 220));
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QColor(0, 0, 0, 60));
  painter.setBrush(Qt::white);
  painter.drawEllipse(grip, kGripRadius, kGripRadius);
  paintIcon(painter, "wipe", QRect(grip - QPoint(kIconSide, kIconSide) / 2, QSize(kIconSide, kIconSide)),
            Qt::black);
}

void paintBrushTrail(QPainter& painter, const QPolygonF& path, double width) {
  if (path.isEmpty()) return;
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(QColor(110, 160, 255, 150), width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  path.size() == 1 ? painter.drawPoint(path.front()) : painter.drawPolyline(path);
}

QCursor brushCursor(double width) {
  QPixmap ring(QSize(1, 1) * (int(width) + 4));
  ring.fill(Qt::transparent);
  QPainter painter(&ring);
  painter.setRenderHint(QPainter::Antialiasing);
  for (const QPen& pen : {QPen(QColor(0, 0, 0, 140), 3), QPen(Qt::white, 1)}) {
    painter.setPen(pen);
    painter.drawEllipse(QRectF(ring.rect()).center(), width / 2, width / 2);
  }
  painter.end();
  return QCursor(ring);
}

}  // namespace dcts::ui
