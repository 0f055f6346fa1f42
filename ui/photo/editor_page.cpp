#include "ui/photo/editor_page.h"

#include <QAction>
#include <cmath>

#include "ui/photo/face_inspector.h"
#include "ui/photo/photo_actions.h"
#include "ui/photo/photo_form.h"
#include "ui/support/convert.h"
#include "ui/widgets/slider.h"

namespace dcts::ui {

EditorPage::EditorPage(PhotoSession& session, const PhotoActions& actions)
    : session_(session),
      canvas_(new PhotoCanvas(session)),
      strength_(new Slider(qt(kStrengthQuantity.label))),
      percent_(label()),
      zoom_(actionButton(actions.actualSize, "100%")),
      restore_(actionButton(actions.restore, "Restore", Look::Plain)),
      stop_(actionButton(actions.stop, "Stop", Look::Plain)),
      save_(actionButton(actions.save, "Save photo…", Look::Primary)) {
  const auto setStrength = [this](int percent) {
    session_.edit("strength", [percent](PhotoPlan& plan) { plan.options.strength = percent / 100.0; });
  };
  strength_->setRange(0, 100);
  strength_->setSingleStep(5);
  strength_->setPageStep(20);
  strength_->setMinimumWidth(120);
  strength_->setMaximumWidth(300);
  strength_->setToolTip(qt(kStrengthQuantity.help));
  percent_->setFixedWidth(40);
  zoom_->setFixedWidth(58);
  connect(strength_, &Slider::valueChanged, this, setStrength);
  connect(strength_, &Slider::doubleClicked, this, [setStrength] { setStrength(100); });
  connect(actions.zoomIn, &QAction::triggered, this, [this] { canvas_->zoomBy(1.5); });
  connect(actions.zoomOut, &QAction::triggered, this, [this] { canvas_->zoomBy(1 / 1.5); });
  connect(actions.fit, &QAction::triggered, canvas_, &PhotoCanvas::fit);
  connect(actions.actualSize, &QAction::triggered, canvas_, &PhotoCanvas::showActualSize);
  connect(actions.marks, &QAction::toggled, canvas_, &PhotoCanvas::showMarks);

  QLayout* zooming =
      row({actionButton(actions.zoomOut), zoom_, actionButton(actions.zoomIn), actionButton(actions.fit)}, 0);
  QLayout* bar = row({label(strength_->accessibleName(), Type::Strong),
                      space::kHair,
                      {strength_, 8},
                      percent_,
                      kStretch,
                      zooming,
                      space::kTight,
                      restore_,
                      stop_,
                      save_});
  setLayout(column(
      {{row({{canvas_, 1}, new FaceInspector(session)}, 0), 1}, rule(), group(bar, kPhotoPanelMargins)}, 0));
  connect(&session, &PhotoSession::changed, this, &EditorPage::refresh);
  connect(canvas_, &PhotoCanvas::viewChanged, this, &EditorPage::refresh);
}

void EditorPage::refresh() {
  if (!session_.photo()) return;
  const int percent = int(std::lround(100 * session_.plan().options.strength));
  const QSignalBlocker silence(strength_);
  if (!strength_->isSliderDown()) strength_->setValue(percent);
  strength_->setEnabled(session_.ready() && !session_.plan().faces.empty());
  percent_->setText(QString("%1%").arg(percent));
  zoom_->setText(QString("%1%").arg(std::lround(100 * canvas_->zoom())));
  const FaceQueue& queue = session_.queue();
  restore_->setVisible(queue.waiting());
  stop_->setVisible(queue.running() && queue.secondsPerFace() > Runner::kLongSeconds);
  save_->setText(session_.photo()->review ? "Keep changes" : "Save photo…");
}

}  // namespace dcts::ui
