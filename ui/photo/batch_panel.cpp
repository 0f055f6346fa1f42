#include "ui/photo/batch_panel.h"

#include <cmath>

#include "io/qt_types.h"
#include "ui/photo/photo_form.h"
#include "ui/support/convert.h"
#include "ui/widgets/file_dialogs.h"

namespace dcts::ui {
namespace {

const QStringList kBatchSuffixes{"", "jpg", "png", "tif", "webp"};

}  // namespace

BatchPanel::BatchPanel(BatchSession& batch)
    : batch_(batch),
      target_(label()),
      strength_(new SettingSlider(kStrengthQuantity)),
      detail_(new SettingSlider(kDetailQuantity)),
      size_(sizeChoice()),
      format_(comboBox("Format", {"As it is", "JPEG", "PNG", "TIFF", "WebP"})),
      fading_(photoTick("Correct faded colour")),
      colorize_(photoTick("Colorize gray and sepia faces")) {
  target_->setObjectName("Results folder");
  target_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  QPushButton* change = button("Change…", {}, Look::Quiet);
  change->setAccessibleName("Change the results folder");
  connect(change, &QPushButton::clicked, this, [this] {
    askForFolder(this, "Choose a folder for the results",
                 [this](const QString& folder) { batch_.setTarget(folder); });
  });
  const auto choose = [this](double strength, double detail) {
    batch_.choose({{},
                   colorize_->isChecked(),
                   strength,
                   kEnlargements.at(size_->currentIndex()),
                   fading_->isChecked(),
                   detail},
                  kBatchSuffixes.at(format_->currentIndex()).toStdString());
  };
  const auto chooseOthers = [this, choose] { choose(batch_.options().strength, batch_.options().detail); };
  connect(strength_, &SettingSlider::edited, this,
          [this, choose](double percent) { choose(percent / 100, batch_.options().detail); });
  connect(detail_, &SettingSlider::edited, this,
          [this, choose](double percent) { choose(batch_.options().strength, percent / 100); });
  for (SettingSlider* slider : {strength_, detail_})
    connect(slider, &SettingSlider::refused, &batch, &BatchSession::failed);
  for (QComboBox* box : {size_, format_}) connect(box, &QComboBox::activated, this, chooseOthers);
  for (QCheckBox* tick : {fading_, colorize_}) connect(tick, &QCheckBox::clicked, this, chooseOthers);

  QLayout* content = column({column({photoHeading("Results go to", change), target_}, 0), space::kHair,
                             rule(), column({photoHeading("For every photo"), strength_, detail_}, 0),
                             namedChoice(size_), namedChoice(format_), space::kHair, fading_, colorize_,
                             label(qt(kColourCoverage), Type::Note), kStretch});
  setLayout(row({scrolling(group(content, {space::kWide, 0, space::kWide, space::kTight}))}));
  connect(&batch, &BatchSession::changed, this, &BatchPanel::refresh);
}

void BatchPanel::refresh() {
  constexpr int kRoom = 216;
  const PhotoOptions& options = batch_.options();
  setEnabled(!batch_.running() && batch_.photoCount() > 0);
  target_->setText(target_->fontMetrics().elidedText(toQString(batch_.target()), Qt::ElideLeft, kRoom));
  target_->setToolTip(literalTip(toQString(batch_.target())));
  strength_->display(std::round(100 * options.strength), 100);
  detail_->display(std::round(100 * options.detail), 100 * kDefaultDetail);
  size_->setCurrentIndex(sizeIndexOf(options));
  format_->setCurrentIndex(std::max(int(kBatchSuffixes.indexOf(qt(batch_.suffix()))), 0));
  fading_->setChecked(options.correctFading);
  colorize_->setChecked(options.colorize);
}

}  // namespace dcts::ui
