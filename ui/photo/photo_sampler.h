#pragma once

#include <QWidget>

#include "ui/photo/photo_session.h"

class QComboBox;
class QPushButton;

namespace dcts::ui {

class SettingSlider;

/// The sampler's settings for all faces of the photo, folded away. The marks are the selected face's preset.
class PhotoSampler : public QWidget {
 public:
  explicit PhotoSampler(PhotoSession& session);

 private:
  FacePasses planPasses(const PhotoPlan& plan) const;
  void refresh();

  PhotoSession& session_;
  QComboBox* preset_;
  QPushButton* reset_;
  std::vector<std::pair<const Option*, SettingSlider*>> sliders_;
};

}  // namespace dcts::ui
