#include "ui/widgets/brush_controls.h"

#include "ui/widgets/controls.h"
#include "ui/widgets/setting_slider.h"

namespace dcts::ui {
namespace {

constexpr double kFirstBrushWidth = 14;
constexpr Quantity kBrushWidth{
    {},  "Brush width", "In pixels of the screen, so zoom in for finer strokes. Cover all of a scratch.",
    4,   120,           true,
    true};

}  // namespace

BrushControls::BrushControls(const QString& coverage)
    : paint_(button("Scratch brush", "pen")),
      clear_(iconButton("Clear the scratches", "reset")),
      slider_(new SettingSlider(kBrushWidth)),
      details_(group(column({slider_, label(coverage, Type::Note)}, space::kHair))),
      width_(kFirstBrushWidth) {
  paint_->setCheckable(true);
  paint_->setToolTip("Paint over a scratch to fill it. " + coverage);
  slider_->display(width_, kFirstBrushWidth);
  setLayout(column({row({{paint_, 1}, clear_}, space::kHair), details_}, space::kHair));
  connect(paint_, &QPushButton::clicked, this, [this](bool on) { emit widthChosen(on ? width_ : 0); });
  connect(clear_, &QPushButton::clicked, this, &BrushControls::cleared);
  connect(slider_, &SettingSlider::refused, this, &BrushControls::refused);
  connect(slider_, &SettingSlider::edited, this, [this](double width) {
    slider_->display(width_ = width, kFirstBrushWidth);
    emit widthChosen(width);
  });
}

void BrushControls::display(bool inHand, bool painted) {
  paint_->setChecked(inHand);
  details_->setVisible(inHand);
  clear_->setEnabled(painted);
}

}  // namespace dcts::ui
