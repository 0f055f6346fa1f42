#pragma once

#include <QWidget>

#include "ui/photo/photo_session.h"

class QComboBox;

namespace dcts::ui {

class SettingSlider;
class Tile;

/// The selected face's camera shake: a length and an angle, a drawn path, or a kernel file.
class ShakeControls : public QWidget {
 public:
  explicit ShakeControls(PhotoSession& session);

 private:
  void choose(Shake::Kind kind);
  void askForFile();
  void refresh();

  PhotoSession& session_;
  QComboBox* kind_;
  SettingSlider* length_;
  SettingSlider* angle_;
  Tile* picture_;
  QWidget* details_;
  Background background_;
};

}  // namespace dcts::ui
