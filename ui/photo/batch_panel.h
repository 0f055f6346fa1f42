#pragma once

#include <QWidget>

#include "ui/photo/batch_session.h"

class QCheckBox;
class QComboBox;
class QLabel;

namespace dcts::ui {

class SettingSlider;

/// Where a batch's results go, and what is asked of every photo.
class BatchPanel : public QWidget {
 public:
  explicit BatchPanel(BatchSession& batch);

 private:
  void refresh();

  BatchSession& batch_;
  QLabel* target_;
  SettingSlider* strength_;
  SettingSlider* detail_;
  QComboBox* size_;
  QComboBox* format_;
  QCheckBox* fading_;
  QCheckBox* colorize_;
};

}  // namespace dcts::ui
