#include "ui/photo/review_grid.h"

#include <QCache>
#include <QKeyEvent>
#include <QPainter>
#include <QPainterPath>
#include <QScrollBar>
#include <QStyledItemDelegate>

#include "io/qt_types.h"
#include "ui/support/convert.h"
#include "ui/theme/icons.h"
#include "ui/widgets/controls.h"

namespace dcts::ui {
namespace {

constexpr int kCardGap = space::kNormal;
constexpr int kCardCaption = 62;

QString remarkOn(const PhotoReport& report, const ReviewItem& item) {
  if (report.status == PhotoStatus::Failed) return qt(report.error).remove(toQString(report.input) + ": ");
  if (!item.face) return qt(report.summary());
  const RestoredFace& face = report.faces.at(*item.face).restored;
  if (item.doubtful) return qt(face.reason);
  QString remark = face.outcome == FaceOutcome::Unticked    ? "Left as it is"
                   : face.outcome == FaceOutcome::Clean     ? "Already clear, left unchanged"
                   : report.status != PhotoStatus::Restored ? "Left unchanged"
                   : report.corrected                       ? "Restored, with your corrections"
                                                            : "Restored";
  for (const std::string& loss : report.losses) remark += (remark.endsWith('.') ? " " : ". ") + qt(loss);
  return remark;
}

}  // namespace

class ReviewGrid::Cards : public QAbstractListModel {
 public:
  Cards(BatchSession& batch, QObject* parent) : QAbstractListModel(parent), batch_(batch) {}

  void reload() {
    beginResetModel();
    items_ = reviewOrder(batch_.reports());
    sheets_.clear();
    endResetModel();
  }

  const ReviewItem& item(const QModelIndex& index) const { return items_.at(index.row()); }
  const PhotoReport& report(const QModelIndex& index) const {
    return batch_.reports().at(item(index).report);
  }

  /// Before and after, side by side. Null for a photo that has no result.
  QImage pair(const QModelIndex& index) const {
    constexpr int kSide = kThumbnailSize;
    const size_t key = item(index).report;
    if (!sheets_.contains(key)) sheets_.insert(key, new QImage(loadThumbnails(report(index).output)));
    return sheets_[key]->isNull()
               ? QImage()
               : sheets_[key]->copy(0, int(item(index).face.value_or(0)) * kSide, 2 * kSide, kSide);
  }

  int rowCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : int(items_.size()); }

  QVariant data(const QModelIndex& index, int role) const override {
    const PhotoReport& shown = report(index);
    const auto face = item(index).face;
    if (role == Qt::DisplayRole)
      return toQString(shown.input.filename()) +
             (face && shown.faces.size() > 1 ? QString(", face %1").arg(*face + 1) : "");
    if (role == Qt::AccessibleDescriptionRole) return remarkOn(shown, item(index));
    if (role == Qt::ToolTipRole)
      return literalTip(toQString(shown.input) + ": " + remarkOn(shown, item(index)));
    return {};
  }

 private:
  BatchSession& batch_;
  std::vector<ReviewItem> items_;
  mutable QCache<size_t, QImage> sheets_{64};
};

class ReviewGrid::CardPainter : public QStyledItemDelegate {
 public:
  explicit CardPainter(ReviewGrid* grid) : QStyledItemDelegate(grid), grid_(*grid) {}

  QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
    return grid_.gridSize();
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const Theme& colors = theme();
    const Cards& cards = *grid_.cards_;
    const bool alarming = cards.item(index).doubtful || cards.report(index).status == PhotoStatus::Failed;
    const bool focused = option.state.testFlag(QStyle::State_HasFocus) &&
                         grid_.window()->testAttribute(Qt::WA_KeyboardFocusChange);
    const QRect card = option.rect.adjusted(0, 0, -kCardGap, -kCardGap);
    const QRect box(card.topLeft(), QSize(card.width(), card.width() / 2));
    painter->save();
    paintBox(*painter, card, colors.panel);
    if (const QImage pair = cards.pair(index); pair.isNull()) {
      paintIcon(*painter, alarming ? "alert" : "photo", QRect(box.center() - QPoint(16, 8), QSize(32, 32)),
                colors.muted);
    } else {
      QPainterPath rounded;
      rounded.addRoundedRect(card, kRadius, kRadius);
      painter->setClipPath(rounded);
      painter->setRenderHint(QPainter::SmoothPixmapTransform);
      painter->drawImage(box, pair);
      if (cards.item(index).face)
        painter->fillRect(box.center().x(), box.top(), 1, box.height(), colors.panel);
      painter->setClipping(false);
    }
    const QRect words =
        card.adjusted(space::kNormal, box.height() + space::kTight, -space::kNormal, -space::kHair);
    painter->setFont(fontOf(Type::Strong));
    painter->setPen(colors.text);
    painter->drawText(
        words, Qt::AlignTop,
        painter->fontMetrics().elidedText(index.data().toString(), Qt::ElideMiddle, words.width()));
    painter->setFont(fontOf(Type::Note));
    painter->setPen(alarming ? colors.danger : colors.muted);
    painter->drawText(words.adjusted(0, 19, 0, 0), Qt::TextWordWrap,
                      painter->fontMetrics().elidedText(index.data(Qt::AccessibleDescriptionRole).toString(),
                                                        Qt::ElideRight, words.width() * 9 / 5));
    if (focused || option.state.testFlag(QStyle::State_MouseOver))
      paintBox(*painter, card, Qt::transparent, colors.accent);
    painter->restore();
  }

 private:
  ReviewGrid& grid_;
};

ReviewGrid::ReviewGrid(BatchSession& batch) : cards_(new Cards(batch, this)) {
  setAccessibleName("Review");
  setModel(cards_);
  setItemDelegate(new CardPainter(this));
  setFlow(LeftToRight);
  setWrapping(true);
  setResizeMode(Adjust);
  setUniformItemSizes(true);
  setSelectionMode(NoSelection);
  setFrameShape(NoFrame);
  setVerticalScrollMode(ScrollPerPixel);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  viewport()->setAttribute(Qt::WA_Hover);
  viewport()->setAutoFillBackground(false);
  viewport()->setCursor(Qt::PointingHandCursor);
  connect(this, &QListView::clicked, this, &ReviewGrid::choose);
  connect(&batch, &BatchSession::reportsChanged, this, [this] {
    const int scrolled = verticalScrollBar()->value();
    cards_->reload();
    doItemsLayout();
    verticalScrollBar()->setValue(scrolled);
  });
}

void ReviewGrid::choose(const QModelIndex& index) {
  if (index.isValid()) emit chosen(cards_->report(index), cards_->item(index).face);
}

// The room for the scroll bar is always left, so that its coming does not change the columns.
void ReviewGrid::resizeEvent(QResizeEvent* event) {
  constexpr int kLeastWidth = 290;
  const int room = width() - style()->pixelMetric(QStyle::PM_ScrollBarExtent) - 2;
  const int cell = room / std::max(room / kLeastWidth, 1);
  setGridSize({cell, (cell - kCardGap) / 2 + kCardCaption + kCardGap});
  verticalScrollBar()->setSingleStep(2 * space::kWide);
  QListView::resizeEvent(event);
}

void ReviewGrid::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter || event->key() == Qt::Key_Space)
    choose(currentIndex());
  else
    QListView::keyPressEvent(event);
}

}  // namespace dcts::ui
