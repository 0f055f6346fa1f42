#pragma once

#include <QWidget>

#include "ui/photo/photo_session.h"

namespace dcts::ui {

/// A row for each face: its picture, what was estimated, and its tick.
class FaceList : public QWidget {
 public:
  explicit FaceList(PhotoSession& session);

 private:
  class Row;

  void refresh();

  PhotoSession& session_;
  std::vector<Row*> rows_;
  Background background_;
};

}  // namespace dcts::ui
