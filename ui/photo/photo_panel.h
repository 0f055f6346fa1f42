#pragma once

#include <QWidget>

#include "ui/photo/photo_session.h"

class QAbstractButton;
class QCheckBox;
class QComboBox;
class QLabel;

namespace dcts::ui {

class BrushControls;
class SettingSlider;

/// The faces, their scratches, and what concerns the whole photo: its size and its colour.
class PhotoPanel : public QWidget {
 public:
  explicit PhotoPanel(PhotoSession& session);

 private:
  QWidget* hintsPart();
  void refresh();

  PhotoSession& session_;
  QAbstractButton* add_;
  QLabel* summary_;
  SettingSlider* detail_;
  BrushControls* brush_;
  QComboBox* size_;
  QComboBox* tone_;
  QCheckBox* fading_;
  QCheckBox* colorize_;
  QLabel* colourNote_;
  QWidget* hints_;
  std::vector<QAbstractButton*> swatches_;
};

}  // namespace dcts::ui
