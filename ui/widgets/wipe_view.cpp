#include "ui/widgets/wipe_view.h"

#include <QMouseEvent>
#include <QPainter>
#include <cmath>

#include "ui/support/convert.h"
#include "ui/support/gestures.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/overlay.h"
#include "ui/widgets/viewport.h"

namespace dcts::ui {
namespace {

constexpr int kFocusMargin = 3;

}  // namespace

WipeView::WipeView(Viewport& viewport) : viewport_(viewport) {
  setAccessibleName("Before and after");
  setAccessibleDescription("Left and Right move the divider. Shift and the arrow keys pan.");
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setMinimumSize(240, 240);
  connect(&viewport, &Viewport::changed, this, qOverload<>(&QWidget::update));
}

void WipeView::setBefore(const QImage& image, const QString& caption) {
  fill(before_, image, caption);
}

void WipeView::setAfter(const QImage& image, const QString& caption) {
  fill(after_, image, caption);
}

void WipeView::setCover(const QImage& image, const QString& caption) {
  fill(cover_, image, caption);
}

void WipeView::fill(Layer& layer, const QImage& image, const QString& caption) {
  if (layer.image.cacheKey() == image.cacheKey() && layer.caption.text() == typeset(caption)) return;
  layer.image = image;
  layer.caption.setText(typeset(caption));
  update();
}

void WipeView::setHint(const QString& hint) {
  if (std::exchange(hint_, hint) != hint) update();
}

void WipeView::setBrush(double width) {
  brush_ = width;
  trail_.clear();
  setCursor(width > 0 ? brushCursor(width) : QCursor());
  update();
}

QRect WipeView::pictureBox() const {
  const int side = std::min(width(), height()) - 2 * kFocusMargin;
  return {(width() - side) / 2, (height() - side) / 2, side, side};
}

int WipeView::dividerX() const {
  return pictureBox().left() + int(std::lround(divider_ * pictureBox().width()));
}

void WipeView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const QRect box = pictureBox();
  if (!cover_.image.isNull() || after_.image.isNull()) {
    paintLayer(painter, cover_.image.isNull() ? before_ : cover_, box, Qt::AlignLeft);
  } else if (brush_ > 0) {
    paintLayer(painter, after_, box, Qt::AlignRight);
  } else {
    paintLayer(painter, before_, {box.topLeft(), QPoint(dividerX() - 1, box.bottom())}, Qt::AlignLeft);
    paintLayer(painter, after_, {QPoint(dividerX(), box.top()), box.bottomRight()}, Qt::AlignRight);
    paintDivider(painter, box, dividerX());
  }
  paintBrushTrail(painter, trail_, brush_);
  if (!hint_.isEmpty()) paintTag(painter, plainTag(hint_), box, Qt::AlignBottom | Qt::AlignHCenter);
  if (viewport_.zoom() > 1)
    paintTag(painter, plainTag(QString::number(viewport_.zoom(), 'f', 1) + "×"), box,
             Qt::AlignBottom | Qt::AlignLeft);
  if (showsFocus(*this))
    paintBox(painter, box.marginsAdded(QMargins() + kFocusMargin), Qt::transparent, theme().accent);
}

void WipeView::paintLayer(QPainter& painter, const Layer& layer, const QRect& part,
                          Qt::Alignment corner) const {
  if (layer.image.isNull()) return painter.fillRect(part, theme().panel);
  if (part.isEmpty()) return;
  painter.save();
  painter.setClipRect(part);
  viewport_.paint(painter, layer.image, pictureBox(),
                  std::max({before_.image.width(), after_.image.width(), cover_.image.width()}));
  paintTag(painter, layer.caption, pictureBox(), corner | Qt::AlignTop);
  painter.restore();
}

QPointF WipeView::shareOf(QPointF point) const {
  return (point - pictureBox().topLeft()) / pictureBox().width();
}

// With nothing to pan, a drag anywhere wipes.
bool WipeView::grabsDivider(QPointF point) const {
  return !after_.image.isNull() &&
         (viewport_.zoom() == 1 || std::abs(point.x() - dividerX()) <= 2 * kGripRadius);
}

void WipeView::moveDivider(double share) {
  divider_ = std::clamp(share, 0.0, 1.0);
  update();
}

void WipeView::mousePressEvent(QMouseEvent* event) {
  lastPoint_ = event->position();
  wiping_ = grabsDivider(lastPoint_);
  mouseMoveEvent(event);
}

void WipeView::mouseMoveEvent(QMouseEvent* event) {
  const QPointF point = event->position();
  if (brush_ > 0) {
    if (event->buttons().testFlag(Qt::LeftButton)) trail_ << point;
    return update();
  }
  if (!event->buttons().testFlag(Qt::LeftButton))
    setCursor(grabsDivider(point)    ? Qt::SplitHCursor
              : viewport_.zoom() > 1 ? Qt::OpenHandCursor
                                     : Qt::ArrowCursor);
  else if (wiping_)
    moveDivider(shareOf(point).x());
  else
    viewport_.panBy(shareOf(point) - shareOf(lastPoint_));
  lastPoint_ = point;
}

void WipeView::mouseReleaseEvent(QMouseEvent* /*event*/) {
  if (trail_.isEmpty()) return;
  const QRectF visible = viewport_.visible();
  Stroke stroke{brush_ / 2 / pictureBox().width() * visible.width() * kFaceSide, {}};
  for (const QPointF point : std::exchange(trail_, {})) {
    const QPointF place = (visible.topLeft() + shareOf(point) * visible.width()) * kFaceSide;
    stroke.path.push_back({place.x(), place.y()});
  }
  emit painted(stroke);
  update();
}

void WipeView::mouseDoubleClickEvent(QMouseEvent* event) {
  if (brush_ > 0)
    mousePressEvent(event);
  else if (viewport_.zoom() > 1)
    viewport_.fit();
  else
    viewport_.zoomBy(3, shareOf(event->position()));
}

void WipeView::wheelEvent(QWheelEvent* event) {
  viewport_.zoomBy(wheelZoom(*event), shareOf(event->position()));
}

void WipeView::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  const QPointF direction = arrowDirection(key);
  if (key == Qt::Key_Home || key == Qt::Key_End)
    moveDivider(key == Qt::Key_End ? 1 : 0);
  else if (direction.isNull())
    QWidget::keyPressEvent(event);
  else if (event->modifiers().testFlag(Qt::ShiftModifier))
    viewport_.panBy(-direction * kKeyStride);
  else
    moveDivider(divider_ + direction.x() * kKeyStride);
}

}  // namespace dcts::ui
