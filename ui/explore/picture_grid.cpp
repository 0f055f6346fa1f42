#include "ui/explore/picture_grid.h"

#include <QMouseEvent>
#include <QPainter>
#include <QStaticText>
#include <QToolTip>

#include "ui/support/gestures.h"
#include "ui/theme/icons.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/viewport.h"

namespace dcts::ui {
namespace {

constexpr int kGridLine = 24;  ///< the height of a caption or a head
constexpr int kGridRing = 4;   ///< the room around a picture for the mark of choice
constexpr int kGridBadge = 20;

QStaticText richLine(const QString& html, const QFont& font) {
  QStaticText text("<nobr>" + html + "</nobr>");
  text.setTextFormat(Qt::RichText);
  text.prepare({}, font);
  return text;
}

}  // namespace

void paintRichText(QPainter& painter, const QRect& box, Qt::Alignment alignment, const QString& html) {
  const QStaticText text = richLine(html, painter.font());
  // The font's height, so that a subscript does not shift the line.
  const QSize size(std::min(int(std::ceil(text.size().width())), box.width()),
                   painter.fontMetrics().height());
  painter.save();
  painter.setClipRect(box, Qt::IntersectClip);
  painter.drawStaticText(
      QStyle::alignedRect(Qt::LeftToRight, alignment | Qt::AlignVCenter, size, box).topLeft(), text);
  painter.restore();
}

void paintPinBadge(QPainter& painter, const QRect& box, const QString& letter) {
  paintBox(painter, box, theme().accent, {}, box.width());
  painter.save();
  painter.setFont(fontOf(Type::Heading));
  painter.setPen(theme().onAccent);
  painter.drawText(box, Qt::AlignCenter, letter);
  painter.restore();
}

bool PictureGrid::Item::operator==(const Item& other) const {
  return picture.cacheKey() == other.picture.cacheKey() &&
         std::tie(label, score, tip, badge, message, starred, progress) ==
             std::tie(other.label, other.score, other.tip, other.badge, other.message, other.starred,
                      other.progress);
}

PictureGrid::PictureGrid(const QString& name, Viewport& viewport) : viewport_(viewport) {
  setAccessibleName(name);
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(240, 100);
  connect(&viewport, &Viewport::changed, this, qOverload<>(&QWidget::update));
}

void PictureGrid::setItems(std::vector<Item> items, const QStringList& columnHeads,
                           const QStringList& rowHeads) {
  if (items.size() == items_.size() && columnHeads == columnHeads_ && rowHeads == rowHeads_) {
    for (size_t i = 0; i < items.size(); ++i) setItem(int(i), std::move(items[i]));
    return;
  }
  items_ = std::move(items);
  columnHeads_ = columnHeads;
  rowHeads_ = rowHeads;
  if (chosen_ >= int(items_.size())) chosen_ = -1;
  setEnlarged(false);
}

void PictureGrid::setItem(int index, Item item) {
  if (items_.at(index) == item) return;
  const bool refit = items_[index].score != item.score && scoreFits(item) != scoresFit_;
  items_[index] = std::move(item);
  if (refit) setEnlarged(enlarged_);
  update(extentOf(index));
}

void PictureGrid::setCover(const QImage& cover) {
  cover_ = cover;
  update();
}

void PictureGrid::choose(int index) {
  if (std::exchange(chosen_, index) == index) return;
  setEnlarged(enlarged_);
  emit chosenChanged();
}

void PictureGrid::setEnlarged(bool enlarged) {
  enlarged_ = enlarged && chosen_ >= 0;
  arrange();
  update();
}

void PictureGrid::arrange() {
  const int count = enlarged_ ? 1 : std::max(int(items_.size()), 1);
  QSize heads(0, 0);
  if (tabular())
    for (const QString& head : rowHeads_)
      heads = heads.expandedTo(
          {std::min(int(richLine(head, font()).size().width()) + space::kTight, width() / 5), kGridLine});
  const QSize extra =
      tabular() ? QSize(kGridRing + 2, kGridRing + 2) : QSize(space::kTight, kGridLine + kGridRing);
  const QSize room = size() - heads - QSize(kGridRing, kGridRing);
  const auto fitting = [&](int columns) {
    const int rows = (count + columns - 1) / columns;
    const int side =
        std::max(std::min(room.width() / columns - extra.width(), room.height() / rows - extra.height()), 1);
    const QSize pitch = QSize(side, side) + extra;
    return Arrangement{columns, side, pitch,
                       QPoint(heads.width() + kGridRing + (room.width() - columns * pitch.width()) / 2,
                              heads.height() + kGridRing + (room.height() - rows * pitch.height()) / 2)};
  };
  arrangement_ = fitting(tabular() ? int(columnHeads_.size()) : 1);
  for (int columns = 2; columns <= count && !tabular(); ++columns)
    if (fitting(columns).side >= arrangement_.side) arrangement_ = fitting(columns);
  scoresFit_ = std::ranges::all_of(items_, [this](const Item& item) { return scoreFits(item); });
}

bool PictureGrid::scoreFits(const Item& item) const {
  return tabular() ||
         richLine(item.label + "&nbsp;&nbsp;" + item.score, font()).size().width() <= arrangement_.side;
}

QRect PictureGrid::pictureBox(int index) const {
  if (enlarged_ && index != chosen_) return {};
  const auto& [columns, side, pitch, origin] = arrangement_;
  const int place = enlarged_ ? 0 : index;
  return {origin + QPoint(place % columns * pitch.width(), place / columns * pitch.height()),
          QSize(side, side)};
}

QRect PictureGrid::extentOf(int index) const {
  const QRect box = pictureBox(index);
  return box.isEmpty() ? box
                       : box.adjusted(-kGridRing, -kGridRing, kGridRing, tabular() ? kGridRing : kGridLine);
}

int PictureGrid::itemAt(QPoint point) const {
  for (int index = 0; index < int(items_.size()); ++index)
    if (extentOf(index).contains(point)) return index;
  return -1;
}

void PictureGrid::paintEvent(QPaintEvent* event) {
  QPainter painter(this);
  for (int index = 0; index < int(items_.size()); ++index)
    if (event->region().intersects(extentOf(index))) paintItem(painter, index);
  if (!tabular()) return;
  const int columns = arrangement_.columns;
  for (int column = 0; column < columns; ++column) {
    const QRect box = pictureBox(column);
    painter.setPen(chosen_ >= 0 && chosen_ % columns == column ? theme().text : theme().muted);
    paintRichText(painter, {box.left(), box.top() - kGridLine - 2, box.width(), kGridLine}, Qt::AlignHCenter,
                  columnHeads_[column]);
  }
  for (int row = 0; row < rowHeads_.size(); ++row) {
    const QRect box = pictureBox(row * columns);
    painter.setPen(chosen_ >= 0 && chosen_ / columns == row ? theme().text : theme().muted);
    paintRichText(painter, {0, box.top(), box.left() - space::kTight, box.height()}, Qt::AlignRight,
                  rowHeads_[row]);
  }
}

void PictureGrid::paintItem(QPainter& painter, int index) const {
  const Theme& colors = theme();
  const Item& item = items_[index];
  const QRect box = pictureBox(index);
  if (const QImage& picture = cover_.isNull() ? item.picture : cover_; picture.isNull()) {
    painter.fillRect(box, colors.panel);
    painter.setPen(colors.muted);
    painter.drawText(box, Qt::AlignCenter | Qt::TextWordWrap, item.message);
  } else {
    viewport_.paint(painter, picture, box, std::max(picture.width(), item.picture.width()));
  }
  if (item.progress)
    painter.fillRect(box.left(), box.bottom() - 2, int(box.width() * *item.progress), 3, colors.accent);

  const QRect corner(box.topLeft() + QPoint(space::kHair, space::kHair), QSize(kGridBadge, kGridBadge));
  if (item.starred) {
    paintBox(painter, corner, QColor(16, 16, 16, 190), {}, kGridBadge);
    paintIcon(painter, "star", corner.adjusted(3, 3, -3, -3), Qt::white);
  }
  if (!item.badge.isEmpty())
    paintPinBadge(painter, corner.translated(box.width() - kGridBadge - 2 * space::kHair, 0), item.badge);

  const bool focused = showsFocus(*this);
  if (index == chosen_ && !enlarged_) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(focused ? colors.text : colors.accent, 2));
    painter.drawRoundedRect(box.adjusted(-2, -2, 2, 2), 3, 3);
    painter.restore();
  }
  if (tabular()) return;
  const QRect caption(box.left(), box.bottom() + 2, box.width(), kGridLine - 2);
  painter.setPen(colors.text);
  paintRichText(painter, caption, Qt::AlignLeft, item.label);
  painter.setPen(colors.muted);
  if (scoresFit_) paintRichText(painter, caption, Qt::AlignRight, item.score);
}

bool PictureGrid::event(QEvent* event) {
  if (event->type() == QEvent::Resize) arrange();
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const int index = itemAt(help->pos());
  QToolTip::showText(help->globalPos(),
                     index < 0 || items_[index].tip.isEmpty() ? "" : "<qt>" + items_[index].tip + "</qt>",
                     this, index < 0 ? QRect() : extentOf(index));
  return true;
}

void PictureGrid::mousePressEvent(QMouseEvent* event) {
  lastPoint_ = event->pos();
  if (event->button() == Qt::LeftButton) pressed_ = lastPoint_;
}

void PictureGrid::mouseMoveEvent(QMouseEvent* event) {
  if (viewport_.zoom() == 1) return;
  if (pressed_ && (event->pos() - *pressed_).manhattanLength() > space::kHair) pressed_.reset();
  viewport_.panBy(QPointF(event->pos() - std::exchange(lastPoint_, event->pos())) / arrangement_.side);
}

void PictureGrid::mouseReleaseEvent(QMouseEvent* event) {
  const int index = itemAt(event->pos());
  if (!std::exchange(pressed_, {}) || index < 0) return;
  choose(index);
  emit activated();
}

void PictureGrid::mouseDoubleClickEvent(QMouseEvent* event) {
  if (const int index = itemAt(event->pos()); index >= 0) choose(index);
  setEnlarged(!enlarged_);
}

void PictureGrid::wheelEvent(QWheelEvent* event) {
  const int index = itemAt(event->position().toPoint());
  viewport_.zoomBy(
      wheelZoom(*event),
      index < 0 ? QPointF(0.5, 0.5) : (event->position() - pictureBox(index).topLeft()) / arrangement_.side);
}

void PictureGrid::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  const QPoint direction = arrowDirection(key);
  if (key == Qt::Key_Space || (key == Qt::Key_Escape && enlarged_)) return setEnlarged(!enlarged_);
  if (key == Qt::Key_Return || key == Qt::Key_Enter) return emit activated();
  if (direction.isNull() || items_.empty()) return QWidget::keyPressEvent(event);
  if (event->modifiers().testFlag(Qt::ShiftModifier))
    return viewport_.panBy(-QPointF(direction) * kKeyStride);
  const int columns = rowHeads_.isEmpty() ? arrangement_.columns : int(columnHeads_.size());
  const int next = chosen_ < 0 ? 0 : chosen_ + direction.x() + direction.y() * columns;
  if (next >= 0 && next < int(items_.size())) choose(next);
}

}  // namespace dcts::ui
