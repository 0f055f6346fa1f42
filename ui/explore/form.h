#pragma once

// The rows that Explore's panels are made of.

#include "ui/widgets/controls.h"

namespace dcts::ui {

/// A name, and a control in line with those of the other rows.
inline QBoxLayout* formRow(const QString& name, QWidget* control) {
  QLabel* title = label(name);
  title->setFixedWidth(62);
  return row({title, {control, 1}}, space::kHair);
}

/// As wide as its row lets it be, however long its entries.
inline QComboBox* fittingCombo(const QString& name, const QStringList& entries = {}) {
  QComboBox* box = comboBox(name, entries);
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  box->setMinimumContentsLength(4);
  return box;
}

inline QLabel* richNote(const QString& name) {
  QLabel* note = label({}, Type::Note);
  note->setObjectName(name);
  note->setTextFormat(Qt::RichText);
  return note;
}

/// One of a row of buttons of which one is down.
inline QPushButton* choiceButton(const QString& text) {
  QPushButton* choice = button(text, {}, Look::Quiet);
  choice->setCheckable(true);
  return choice;
}

}  // namespace dcts::ui
