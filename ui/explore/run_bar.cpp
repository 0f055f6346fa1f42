#include "ui/explore/run_bar.h"

#include "jobs/display.h"
#include "ui/explore/form.h"
#include "ui/support/convert.h"
#include "ui/support/held_key.h"
#include "ui/widgets/tile.h"

namespace dcts::ui {

RunBar::RunBar(QLayout* tools)
    : input_(new Tile("Input y")),
      original_(new Tile("Original")),
      line_(label()),
      note_(label({}, Type::Note)) {
  input_->setToolTip("The input y. Hold this, or B, to see it in place of the results.");
  original_->setToolTip("The original. Hold this, or O, to see it in place of the results.");
  for (Tile* tile : {input_, original_}) {
    tile->setSide(40);
    connect(tile, &Tile::pressed, this, [this, tile] { peek(tile); });
    connect(tile, &Tile::released, this, [this] { peek(nullptr); });
  }
  note_->setWordWrap(false);
  for (QLabel* words : {line_, note_}) words->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  setLayout(row({row({input_, original_}, 0), {column({kStretch, line_, note_, kStretch}, 0), 1}, tools}));
  layout()->setContentsMargins(space::kNormal, 3, space::kNormal, 3);
  announcing_.setSingleShot(true);
  connect(&announcing_, &QTimer::timeout, this, [this] { setSummary(summary_); });
  watchHeldKey(this, Qt::Key_B, [this](bool held) { peek(held ? input_ : nullptr); });
  watchHeldKey(this, Qt::Key_O, [this](bool held) { peek(held ? original_ : nullptr); });
}

void RunBar::setMeasurement(const std::shared_ptr<const Measurement>& measurement) {
  if (std::exchange(measurement_, measurement) == measurement) return;
  const std::optional<Image> none;
  const std::optional<Image>& truth = measurement ? measurement->truth : none;
  input_->setImage(measurement ? forScreen(pictureOf(*measurement)) : QImage());
  original_->setImage(truth ? forScreen(toPicture(*truth)) : QImage());
  original_->setVisible(truth.has_value());
}

void RunBar::setSummary(const QStringList& lines) {
  summary_ = lines;
  line_->setText(lines.value(0));
  if (announcing_.isActive()) return;
  note_->setText(lines.value(1));
  note_->setForegroundRole(QPalette::PlaceholderText);
}

void RunBar::announce(const QString& note) {
  note_->setText(note);
  note_->setForegroundRole(QPalette::Link);
  announcing_.start(3500);
}

void RunBar::peek(const Tile* tile) {
  emit peeked(tile != nullptr ? tile->image() : QImage(), tile != nullptr ? tile->accessibleName() : "");
}

}  // namespace dcts::ui
