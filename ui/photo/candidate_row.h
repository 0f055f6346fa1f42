#pragma once

#include <QWidget>

#include "ui/photo/photo_session.h"

class QPushButton;

namespace dcts::ui {

class Tile;

/// Several results for the selected face, each from another seed, to choose from.
class CandidateRow : public QWidget {
 public:
  explicit CandidateRow(PhotoSession& session);

 private:
  struct Slot {
    Tile* tile = nullptr;
    std::shared_ptr<const FaceLayer> pictured;
  };

  void refresh();
  void picture(Slot& slot, const RestoredFace& face);

  PhotoSession& session_;
  QPushButton* more_;
  QWidget* tiles_;
  std::array<Slot, 4> places_;
  Background background_;
};

}  // namespace dcts::ui
