#include "ui/restore/playback.h"

#include <algorithm>

namespace dcts::ui {

Playback::Playback(size_t memoryLimit) : memoryLimit_(memoryLimit) {
  ticker_.setInterval(33);
  connect(&ticker_, &QTimer::timeout, this, &Playback::tick);
}

void Playback::begin(bool paced) {
  opening_.reset();
  paced_ = paced;
  playing_ = awaitingRun_ = true;
  ended_ = awaitingStep_ = false;
}

void Playback::add(const FramePointer& frame) {
  if (frame->step == 0) {
    opening_ = frame;
    if (!paced_) return;
  }
  const bool opens = opening_ != nullptr;
  if (opens) adoptOpening();
  if (frame->step > 0) {
    keep(frame);
    if (std::exchange(awaitingStep_, false)) playhead_ = frame->step;
  }
  if (opens) ticker_.stop();  // a new run shows at once
  wake();
}

void Playback::adoptOpening() {
  // Besides every stride_th frame there are step 0, the latest and the one at the playhead.
  const size_t room = memoryLimit_ / (2 * opening_->state.rgb.size());
  const int between = int(std::max<size_t>(room, 4) - 3);
  stride_ = (opening_->steps + between - 1) / between;
  kept_ = {std::exchange(opening_, {})};
  curves_ = {};
  playhead_ = 0;
  awaitingRun_ = false;
  sinceTick_.start();
}

void Playback::keep(const FramePointer& frame) {
  curves_.sigma << kept_.back()->sigma;
  curves_.residual << frame->residual.value_or(0);
  if (const auto& psnr = frame->psnr) curves_.psnr << *psnr;
  // Frames between the strides go, but for the one at the playhead.
  std::erase_if(kept_, [&](const FramePointer& old) {
    return old->step % stride_ != 0 && old->step != int(playhead_);
  });
  kept_.push_back(frame);
}

void Playback::end() {
  if (std::exchange(awaitingRun_, false)) playing_ = false;
  opening_.reset();
  ended_ = true;
  awaitingStep_ = false;
  wake();
}

void Playback::clear() {
  kept_.clear();
  curves_ = {};
  shown_.reset();
  playing_ = false;
  end();
}

void Playback::showEnd(const RunRecord& run) {
  const auto list = [](const std::vector<double>& values) {
    return QList<double>(values.begin(), values.end());
  };
  const int steps = run.curves.sigma.empty() ? run.recipe.settings.outerSteps : int(run.curves.sigma.size());
  const Picture picture = toPicture(run.result.image);
  clear();
  kept_ = {std::make_shared<const Frame>(
      Frame{steps, steps, 0, picture, picture, run.result.residual, run.result.psnr})};
  curves_ = {list(run.curves.sigma), list(run.curves.residual), list(run.curves.psnr)};
  seek(steps);
}

void Playback::play() {
  if (ended_ && playhead_ >= latestStep()) playhead_ = 0;
  paced_ = playing_ = true;
  sinceTick_.start();
  wake();
}

void Playback::pause() {
  playing_ = false;
  wake();
}

void Playback::seek(int step) {
  playing_ = awaitingStep_ = false;
  if (kept_.empty()) return;
  shown_ = keptAt(step);
  playhead_ = shown_->step;
  emit changed();
}

void Playback::stepBack() {
  if (shown_) seek(shown_->step - 1);
}

bool Playback::stepForward() {
  const auto next = shown_ && !awaitingRun_ ? firstAfter(shown_->step) : kept_.end();
  if (next != kept_.end()) {
    seek((*next)->step);
    return true;
  }
  awaitingStep_ = !ended_;
  pause();
  return false;
}

size_t Playback::keptBytes() const {
  size_t bytes = 0;
  for (const FramePointer& frame : kept_) bytes += frame->state.rgb.size() + frame->estimate.rgb.size();
  return bytes;
}

std::vector<FramePointer>::const_iterator Playback::firstAfter(int step) const {
  return std::ranges::upper_bound(kept_, step, {}, &Frame::step);
}

const FramePointer& Playback::keptAt(int step) const {
  return *std::prev(firstAfter(std::max(step, kept_.front()->step)));
}

void Playback::wake() {
  dirty_ = true;
  if (ticker_.isActive()) return;
  ticker_.start();
  tick();
}

void Playback::tick() {
  if (kept_.empty()) {
    playing_ = playing_ && !ended_;
  } else if (!awaitingRun_) {
    if (playing_) {
      const double steps = kept_.back()->steps;
      const double advance =
          paced_ && pace_ > 0 ? steps * double(sinceTick_.restart()) / (1000 * pace_) : steps;
      playhead_ = std::min<double>(playhead_ + advance, latestStep());
      if (ended_ && playhead_ >= latestStep()) {
        playing_ = false;
        dirty_ = true;
      }
    }
    const FramePointer& due = keptAt(int(playhead_));
    if (std::exchange(shown_, due) != due) dirty_ = true;
  }
  if (std::exchange(dirty_, false))
    emit changed();
  else if (!playing_)
    ticker_.stop();
}

}  // namespace dcts::ui
