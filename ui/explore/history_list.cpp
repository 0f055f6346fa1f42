#include "ui/explore/history_list.h"

#include <QMouseEvent>
#include <QPainter>
#include <QStyledItemDelegate>
#include <set>

#include "jobs/sweep/sweep_results.h"
#include "ui/explore/picture_grid.h"
#include "ui/support/convert.h"
#include "ui/theme/icons.h"
#include "ui/widgets/controls.h"

namespace dcts::ui {
namespace {

enum RunRole { kSettingsRole = Qt::UserRole, kScoreRole, kPinRole };
constexpr int kRunThumbnail = 52;

QRect pinBoxIn(const QRect& row) {
  return {row.right() - kControlHeight, row.center().y() - kControlHeight / 2, kControlHeight,
          kControlHeight};
}

class RunDelegate : public QStyledItemDelegate {
 public:
  RunDelegate(const std::vector<RecordPointer>& runs, QObject* parent)
      : QStyledItemDelegate(parent), runs_(runs) {}

  QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
    return {kRunThumbnail, kRunThumbnail + space::kTight};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const Theme& colors = theme();
    const QRect row = option.rect;
    const bool hovered = option.state.testFlag(QStyle::State_MouseOver),
               selected = option.state.testFlag(QStyle::State_Selected);
    painter->save();
    if (selected || hovered)
      paintBox(*painter, row,
               selected ? blend(colors.panel, colors.accent, 0.22) : blend(colors.panel, colors.text, 0.06));
    const QRect picture(row.topLeft() + QPoint(space::kHair, space::kHair),
                        QSize(kRunThumbnail, kRunThumbnail));
    painter->drawImage(picture, thumbnail(runs_.at(index.row()), painter->device()->devicePixelRatio()));

    QRect line(picture.right() + space::kTight, picture.top(),
               pinBoxIn(row).left() - picture.right() - space::kTight, 18);
    painter->setPen(colors.text);
    paintRichText(*painter, line, Qt::AlignLeft, index.data(kSettingsRole).toString());
    painter->setFont(fontOf(Type::Note));
    painter->setPen(colors.muted);
    for (const int role : {int(Qt::DisplayRole), int(kScoreRole)}) {
      line.translate(0, 17);
      painter->drawText(
          line, Qt::AlignVCenter,
          painter->fontMetrics().elidedText(index.data(role).toString(), Qt::ElideRight, line.width()));
    }
    if (const QString letter = index.data(kPinRole).toString(); !letter.isEmpty())
      paintPinBadge(*painter, pinBoxIn(row).adjusted(5, 5, -5, -5), letter);
    else
      paintIcon(*painter, "pin", pinBoxIn(row).adjusted(7, 7, -7, -7),
                hovered || selected ? colors.text : blend(colors.panel, colors.muted, 0.7));
    painter->restore();
  }

 private:
  /// Made when its row first shows.
  const QImage& thumbnail(const RecordPointer& run, double scale) const {
    if (thumbnails_.size() > 2 * History::kMaxRuns) thumbnails_.clear();
    QImage& image = thumbnails_[run];
    if (const int side = int(kRunThumbnail * scale); image.width() != side)
      image = forScreen(toPicture(run->result.image))
                  .scaled(side, side, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    return image;
  }

  const std::vector<RecordPointer>& runs_;
  mutable std::map<std::weak_ptr<const RunRecord>, QImage, std::owner_less<>> thumbnails_;
};

/// For each run, the settings in which it differs from a run of the same measurement next to it in the list.
/// They come first, and κ, L and M fill the line.
std::vector<Fact> tellingFacts(const std::vector<RecordPointer>& runs, size_t index) {
  constexpr size_t kLeast = 3;
  std::vector<Fact> facts = factsOf(runs[index]->recipe);
  std::set<std::string_view> differing;
  for (const size_t other : {index - 1, index + 1}) {
    if (other >= runs.size() || !sameMeasurement(*runs[other]->measurement, *runs[index]->measurement))
      continue;
    const std::vector<Fact> theirs = factsOf(runs[other]->recipe);
    for (const Fact& fact : facts)
      if (std::ranges::count(theirs, fact) == 0) differing.insert(fact.key);
  }
  for (const std::string_view key : {"kappa", "outer-steps", "inner-steps"})
    if (differing.size() < kLeast) differing.insert(key);
  std::erase_if(facts, [&](const Fact& fact) { return !differing.contains(fact.key); });
  return facts;
}

}  // namespace

HistoryList::HistoryList(RunHistory& history) : history_(history) {
  setAccessibleName("Runs");
  setAccessibleDescription("P pins a run, Enter takes its settings, and Delete removes it.");
  setItemDelegate(new RunDelegate(listed_, this));
  setFrameShape(QFrame::NoFrame);
  setUniformItemSizes(true);
  setVerticalScrollMode(ScrollPerPixel);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
  viewport()->setAutoFillBackground(false);
  viewport()->setAttribute(Qt::WA_Hover);
}

void HistoryList::refresh() {
  const History& history = history_.data();
  const RecordPointer before = chosen();
  const int place = currentRow();
  const QSignalBlocker silence(this);
  listed_.assign(history.runs.rbegin(), history.runs.rend());
  while (count() > int(listed_.size())) delete takeItem(count() - 1);
  while (count() < int(listed_.size())) addItem(QString());
  for (size_t i = 0; i < listed_.size(); ++i) {
    const RunRecord& run = *listed_[i];
    QListWidgetItem* entry = item(int(i));
    entry->setText(qt(describeTask(run.recipe.op) + ", " + run.input));
    entry->setData(kSettingsRole, richFacts(tellingFacts(listed_, i)));
    entry->setData(kScoreRole, QString("Run %1, %2")
                                   .arg(run.number)
                                   .arg(run.result.psnr ? formatMeasure(Measure::Psnr, *run.result.psnr)
                                                        : "residual " + shortNumber(run.result.residual)));
    entry->setData(kPinRole, qt(history.pinLetter(run)));
    entry->setToolTip("<qt>" + richFacts(factsOf(run.recipe)) +
                      "<br>Double-click to take its settings.</qt>");
  }
  const auto kept = std::ranges::find(listed_, before);
  const int row =
      kept != listed_.end() ? int(kept - listed_.begin()) : std::min(std::max(place, 0), count() - 1);
  if (row != currentRow()) setCurrentRow(row);
}

void HistoryList::choose(int run) {
  setCurrentRow(int(std::ranges::find(listed_, run, &RunRecord::number) - listed_.begin()));
  scrollToItem(currentItem(), PositionAtCenter);
}

RecordPointer HistoryList::chosen() const {
  return size_t(currentRow()) < listed_.size() ? listed_[currentRow()] : nullptr;
}

QRect HistoryList::pinBox(int row) const {
  return pinBoxIn(visualItemRect(item(row)));
}

bool HistoryList::togglePinAt(QPoint point) {
  const int row = indexAt(point).row();
  if (row < 0 || !pinBox(row).contains(point)) return false;
  const int number = listed_[row]->number;
  history_.setPinned(number, !history_.data().isPinned(number));
  return true;
}

void HistoryList::mousePressEvent(QMouseEvent* event) {
  if (!togglePinAt(event->pos())) QListWidget::mousePressEvent(event);
}

void HistoryList::mouseDoubleClickEvent(QMouseEvent* event) {
  if (!togglePinAt(event->pos())) QListWidget::mouseDoubleClickEvent(event);
}

}  // namespace dcts::ui
