#include "ui/widgets/tile.h"

#include <QPainter>
#include <QPainterPath>

#include "ui/support/convert.h"
#include "ui/support/gestures.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/viewport.h"

namespace dcts::ui {

Tile::Tile(const QString& name, const QString& caption, const Viewport* viewport) : viewport_(viewport) {
  setAccessibleName(name);
  setFont(fontOf(Type::Note));
  setAttribute(Qt::WA_Hover);
  if (!caption.isEmpty()) caption_.setText(typeset(caption));
  if (viewport != nullptr) connect(viewport, &Viewport::changed, this, qOverload<>(&QWidget::update));
}

void Tile::setImage(const QImage& image) {
  if (image.cacheKey() == image_.cacheKey()) return;
  image_ = image;
  update();
}

void Tile::setPlaceholder(const QString& text) {
  if (std::exchange(placeholder_, text) != text) update();
}

void Tile::setSide(int side) {
  setFixedSize(side, side + captionHeight());
}

int Tile::captionHeight() const {
  return caption_.text().isEmpty() ? 0 : 20;
}

void Tile::paintEvent(QPaintEvent* /*event*/) {
  const Theme& colors = theme();
  const QRect frame(0, 0, width(), width());
  const QRect box = frame.marginsRemoved(QMargins() + 3);
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  if (image_.isNull()) {
    paintBox(painter, box, colors.panel, colors.line);
    painter.setPen(colors.muted);
    painter.drawText(box, Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
  } else {
    static const Viewport whole;
    (viewport_ != nullptr ? *viewport_ : whole).paint(painter, image_, box, image_.width());
    QPainterPath corners;
    corners.addRect(frame);
    corners.addRoundedRect(box, kRadius - 2, kRadius - 2);
    painter.fillPath(corners, palette().color(parentWidget()->backgroundRole()));
  }

  const bool focused = showsFocus(*this);
  if (focused || isChecked() || (underMouse() && isCheckable() && isEnabled())) {
    painter.setPen(QPen(focused ? colors.text : isChecked() ? colors.accent : colors.muted, 1.5));
    painter.drawRoundedRect(QRectF(frame).adjusted(0.75, 0.75, -0.75, -0.75), kRadius, kRadius);
  }
  caption_.prepare({}, font());
  painter.setPen(isChecked() ? colors.text : colors.muted);
  painter.drawStaticText(int(width() - caption_.size().width()) / 2, width() + 2, caption_);
}

}  // namespace dcts::ui
