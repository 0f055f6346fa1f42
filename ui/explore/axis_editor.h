#pragma once

#include <QWidget>
#include <optional>

#include "jobs/sweep/axis.h"

class QComboBox;
class QLineEdit;

namespace dcts::ui {

class NumberBox;
class Runner;

/// Chooses a setting and its values: by their range and count, or as a list.
class AxisEditor : public QWidget {
  Q_OBJECT

 public:
  /// With an empty `key` it starts as "Nothing", which it then offers.
  AxisEditor(const QString& name, std::string_view key, const Runner& runner);

  /// Throws UsageError.
  std::optional<SweepAxis> axis() const;
  void setAxis(const SweepAxis& axis);
  /// Returns the axis as --vary takes it, such as "kappa=0.5, 2", even if it is invalid; or "" for none.
  std::string getText() const;
  /// An unknown setting selects the first entry.
  void setText(const std::string& text);

 signals:
  void changed();
  void refused(const QString& message);

 private:
  const SweepVariable* variable() const;
  QString usualValues(const SweepVariable& variable) const;
  void adoptVariable();
  void adoptList();
  void adoptRange();

  const Runner& runner_;
  QComboBox* setting_;
  NumberBox* from_;
  NumberBox* to_;
  NumberBox* count_;
  QWidget* range_;
  QLineEdit* list_;
};

}  // namespace dcts::ui
