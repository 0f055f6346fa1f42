#include "ui/widgets/mode_switch.h"

#include <QPainter>

#include "ui/widgets/controls.h"

namespace dcts::ui {

ModeSwitch::ModeSwitch(Mode shown) {
  const auto side = [this, shown](Mode mode, const QString& text, const QString& tip) {
    QPushButton* choice = button(text, {}, Look::Quiet);
    choice->setToolTip(tip);
    choice->setCheckable(true);
    choice->setChecked(mode == shown);
    choice->setFixedHeight(kControlHeight - 2);
    choice->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(choice, &QPushButton::clicked, this, [this, choice, own = mode == shown] {
      choice->setChecked(own);
      if (!own) emit otherChosen();
    });
    return choice;
  };
  setLayout(
      row({{side(Mode::TryIt, "Try it", "Degrade a good face on purpose, and see how well it comes back"), 1},
           {side(Mode::Photo, "Restore my photo", "Restore the faces in a photo of your own"), 2}},
          2));
  layout()->setContentsMargins(QMargins() + 2);
}

void ModeSwitch::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  paintBox(painter, rect(), theme().field, theme().line, kRadius + 2);
}

}  // namespace dcts::ui
