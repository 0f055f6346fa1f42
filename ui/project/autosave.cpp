#include "ui/project/autosave.h"

#include "jobs/project/recovery.h"

namespace dcts::ui {

Autosave::Autosave(Capture capture) : capture_(std::move(capture)), recovery_(std::make_shared<Recovery>()) {
  timer_.setSingleShot(true);
  connect(&timer_, &QTimer::timeout, this, &Autosave::write);
}

Autosave::~Autosave() {
  clear();
}

void Autosave::schedule(int milliseconds) {
  due_ = true;
  if (!timer_.isActive() || milliseconds < timer_.remainingTime()) timer_.start(milliseconds);
}

void Autosave::clear() {
  due_ = false;
  const auto work = [recovery = recovery_, crashed = std::exchange(crashed_, {})] {
    recovery->clear();
    if (crashed) crashed->clear();
    return true;
  };
  background_.run(work, [](bool) {}, [](const QString&) {});
}

void Autosave::write() {
  if (!due_ || writing_) return;
  due_ = false;
  writing_ = true;
  const auto work = [project = capture_(), recovery = recovery_, crashed = crashed_] {
    recovery->keep(project());
    if (crashed) crashed->clear();
    return true;
  };
  background_.run(
      work, [this](bool) { endWrite({}); }, [this](const QString& message) { endWrite(message); });
}

void Autosave::endWrite(const QString& failure) {
  writing_ = false;
  if (!std::exchange(failing_, !failure.isEmpty()) && failing_)
    emit failed("Unsaved work would not outlast a crash. " + failure);
  if (!timer_.isActive()) write();
}

}  // namespace dcts::ui
