#pragma once

#include <QWidget>

#include "ui/photo/photo_session.h"

class QLabel;
class QPushButton;

namespace dcts::ui {

class SettingSlider;

/// All about the selected face. It is hidden while none is.
class FaceInspector : public QWidget {
 public:
  explicit FaceInspector(PhotoSession& session);

 private:
  QLayout* titlePart();
  QLayout* makeDegradationPart();
  QLayout* alignmentPart();
  void refresh();

  PhotoSession& session_;
  QLabel* title_;
  QLabel* verdict_;
  QPushButton* reset_;
  QPushButton* align_;
  std::vector<SettingSlider*> sliders_;  ///< in the order of kDegradationFields
};

}  // namespace dcts::ui
