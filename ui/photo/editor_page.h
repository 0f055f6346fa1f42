#pragma once

#include <QWidget>

#include "ui/photo/photo_canvas.h"

class QLabel;
class QPushButton;

namespace dcts::ui {

struct PhotoActions;
class Slider;

/// The photo and the selected face's details, over Strength, the zoom and Save.
class EditorPage : public QWidget {
 public:
  EditorPage(PhotoSession& session, const PhotoActions& actions);

  PhotoCanvas& canvas() { return *canvas_; }

 private:
  void refresh();

  PhotoSession& session_;
  PhotoCanvas* canvas_;
  Slider* strength_;
  QLabel* percent_;
  QPushButton* zoom_;
  QPushButton* restore_;
  QPushButton* stop_;
  QPushButton* save_;
};

}  // namespace dcts::ui
