#include "ui/photo/state_animation.h"

#include "ui/support/convert.h"

namespace dcts::ui {

StateAnimation::StateAnimation(PhotoSession& session) : Tile("Sampler state") {
  setSide(160);
  setToolTip("The sampler's state for this face, from noise to the result. Click to replay.");
  connect(&timer_, &QTimer::timeout, this, &StateAnimation::showNextFrame);
  connect(this, &Tile::clicked, this, &StateAnimation::startPlayback);
  connect(&session, &PhotoSession::changed, this, [this, &session] {
    const auto face = session.selected();
    const auto frames = face ? session.shown(*face).value_or(FaceResult{}).frames : nullptr;
    if (std::exchange(frames_, frames) != frames) startPlayback();
  });
}

void StateAnimation::showEvent(QShowEvent* /*event*/) {
  startPlayback();
}

void StateAnimation::startPlayback() {
  constexpr int kDurationMs = 1200;
  timer_.stop();
  nextIndex_ = 0;
  if (!isVisible() || !frames_ || frames_->empty()) return setImage({});
  timer_.start(kDurationMs / int(frames_->size()));
  showNextFrame();
}

void StateAnimation::showNextFrame() {
  setImage(forScreen(frames_->at(nextIndex_).state));
  if (++nextIndex_ == frames_->size()) timer_.stop();
}

}  // namespace dcts::ui
