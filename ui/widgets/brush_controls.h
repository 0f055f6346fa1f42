#pragma once

#include <QWidget>

class QPushButton;

namespace dcts::ui {

class SettingSlider;

/// Takes up a brush for scratches, sets its width, and clears what was painted.
class BrushControls : public QWidget {
  Q_OBJECT

 public:
  /// `coverage` says what area the brush covers.
  explicit BrushControls(const QString& coverage);

  /// Without reporting it.
  void display(bool inHand, bool painted);

 signals:
  /// On the screen; 0 once the brush is put down.
  void widthChosen(double width);
  void cleared();
  void refused(const QString& message);

 private:
  QPushButton* paint_;
  QPushButton* clear_;
  SettingSlider* slider_;
  QWidget* details_;
  double width_;
};

}  // namespace dcts::ui
