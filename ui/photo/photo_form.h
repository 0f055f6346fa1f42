#pragma once

// What the panels of "Restore my photo" share.

#include <QCheckBox>

#include "jobs/photo/photo.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/setting_slider.h"

namespace dcts::ui {

inline constexpr QMargins kPhotoPanelMargins{space::kWide, space::kTight, space::kWide, space::kTight};
inline constexpr Quantity kStrengthQuantity{
    {}, "Strength", "From 0, the faces untouched, to 100, fully restored.", 0, 100, false, true};
inline constexpr Quantity kDetailQuantity{
    {},
    "Detail",
    "From 0, the smooth estimate with the least error, to 100, the most natural eyes, hair and skin.",
    0,
    100,
    false,
    true};

/// A heading, with a control at its right.
inline QLayout* photoHeading(const QString& title, QWidget* control = nullptr) {
  QLabel* heading = label(title, Type::Heading);
  heading->setFixedHeight(kControlHeight);
  return control != nullptr ? row({heading, kStretch, control}) : row({heading});
}

/// A combo box behind its accessible name.
inline QLayout* namedChoice(QComboBox* box) {
  box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  QLabel* name = label(box->accessibleName());
  name->setFixedWidth(52);
  return row({name, {box, 1}});
}

inline QCheckBox* photoTick(const QString& text) {
  auto* tick = new QCheckBox(text);
  tick->setAccessibleName(text);
  return tick;
}

/// In the order of kEnlargements.
inline QComboBox* sizeChoice() {
  return comboBox("Size", {"As it is", "2× larger", "4× larger"});
}

inline int sizeIndexOf(const PhotoOptions& options) {
  return int(std::ranges::find(kEnlargements, options.enlargement) - kEnlargements.begin());
}

}  // namespace dcts::ui
