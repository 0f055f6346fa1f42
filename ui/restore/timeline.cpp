#include "ui/restore/timeline.h"

#include <QSettings>

#include "ui/restore/actions.h"
#include "ui/restore/playback.h"
#include "ui/support/convert.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/slider.h"

namespace dcts::ui {
namespace {

QComboBox* paceBox(Playback& playback) {
  QComboBox* box = comboBox("Playing time", {});
  box->setToolTip(
      typeset("How long a run takes to play. Live shows each step as it is made. Sampling never waits."));
  box->addItem("Play live", 0);
  for (const int seconds : {1, 2, 5, 10, 30}) box->addItem(QString("Play in %1 s").arg(seconds), seconds);
  box->setCurrentIndex(std::max(box->findData(QSettings().value("restore/pace", 2).toInt()), 0));
  playback.setPace(box->currentData().toInt());
  QObject::connect(box, &QComboBox::currentIndexChanged, &playback, [box, &playback] {
    playback.setPace(box->currentData().toInt());
    QSettings().setValue("restore/pace", box->currentData());
  });
  return box;
}

}  // namespace

Timeline::Timeline(Playback& playback, const RestoreActions& actions)
    : playback_(playback), position_(new Slider("Timeline")), step_(label()), sigma_(label()) {
  // Fixed sizes: the slider keeps its length, and a new step causes no layout.
  step_->setFixedSize(step_->fontMetrics().horizontalAdvance("Step 1000/1000") + space::kTight,
                      kControlHeight);
  sigma_->setFixedSize(sigma_->fontMetrics().horizontalAdvance("σ 0.00000"), kControlHeight);
  sigma_->setForegroundRole(QPalette::PlaceholderText);
  position_->setMinimumWidth(60);
  setLayout(row({row({actionButton(actions.stepBack), actionButton(actions.playPause, {}, Look::Plain),
                      actionButton(actions.stepForward), actionButton(actions.stop)},
                     2),
                 {position_, 1},
                 space::kHair,
                 row({step_, sigma_}, 0),
                 paceBox(playback),
                 row({actionButton(actions.fit), actionButton(actions.saveFrame)}, 2)}));
  layout()->setContentsMargins(space::kNormal, space::kTight, space::kNormal, space::kTight);

  connect(position_, &Slider::actionTriggered, this, [this](int action) {
    if (action == Slider::SliderSingleStepAdd)
      playback_.stepForward();
    else
      playback_.seek(position_->sliderPosition());
  });
  connect(position_, &Slider::sliderReleased, this, &Timeline::refresh);
  connect(&playback, &Playback::changed, this, &Timeline::refresh);
  refresh();
}

void Timeline::refresh() {
  const FramePointer& frame = playback_.shown();
  position_->setRange(0, frame ? frame->steps : 0);
  position_->setPageStep(std::max(position_->maximum() / 10, 1));
  position_->setShadedUpTo(playback_.latestStep());
  position_->setValue(frame ? frame->step : 0);
  step_->setText(frame ? QString("Step %1/%2").arg(frame->step).arg(frame->steps) : "");
  sigma_->setText(!frame ? "" : frame->sigma == 0 ? "σ 0" : "σ " + shortNumber(frame->sigma));
}

}  // namespace dcts::ui
