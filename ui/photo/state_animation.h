#pragma once

#include <QTimer>

#include "ui/photo/photo_session.h"
#include "ui/widgets/tile.h"

namespace dcts::ui {

/// Plays x_t of the selected face's run: when it is shown, after each new run, and on a click.
class StateAnimation : public Tile {
 public:
  explicit StateAnimation(PhotoSession& session);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void startPlayback();
  void showNextFrame();

  std::shared_ptr<const std::vector<Frame>> frames_;
  size_t nextIndex_ = 0;
  QTimer timer_;
};

}  // namespace dcts::ui
