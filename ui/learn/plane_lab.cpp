#include "ui/learn/plane_lab.h"

namespace dcts::ui {

PlaneLab::PlaneLab() {
  ticker_.setInterval(16);
  ticker_.setTimerType(Qt::PreciseTimer);
  connect(&ticker_, &QTimer::timeout, this, &PlaneLab::tick);
  nextDistances_.setSingleShot(true);
  nextDistances_.setInterval(150);
  connect(&nextDistances_, &QTimer::timeout, this, &PlaneLab::computeDistances);
}

void PlaneLab::edit(const std::function<void(plane::Scene&)>& change) {
  plane::Scene next = scene_;
  change(next);
  if (next == scene_) return;
  scene_ = std::move(next);
  computeFlow();
  emit changed();
  emit edited();
}

void PlaneLab::showRefresh(bool shown) {
  if (std::exchange(slide_.withRefresh, shown) == shown) return;
  emit moved();
  emit changed();
  emit edited();
}

void PlaneLab::setInnerSteps(int count) {
  edit([count](plane::Scene& scene) {
    scene.settings.innerSteps = count;
    if (scene.settings.sampler == Sampler::Refresh && count > 1) scene.settings.sampler = Sampler::Dcts;
  });
}

void PlaneLab::setActive(bool active) {
  active_ = active;
  if (!active) return pause();
  if (!slide_.outcome) play();
  computeFlow();
}

void PlaneLab::computeFlow() {
  if (!active_ || flowing_ || flowed()) return;
  flowing_ = true;
  flows_.run([scene = scene_] { return std::make_shared<const plane::Outcome>(scene); },
             [this](std::shared_ptr<const plane::Outcome> outcome) {
               flowing_ = false;
               slide_.outcome = std::move(outcome);
               computeFlow();
               if (!nextDistances_.isActive() && !measuring_) nextDistances_.start();
               emit moved();
             },
             [this](const QString& message) {
               flowing_ = false;
               emit failed(message);
             });
}

void PlaneLab::computeDistances() {
  if (measuring_ || measured_ == scene_) return;
  measuring_ = true;
  distances_.run([scene = scene_] { return std::make_shared<const plane::Distances>(scene); },
                 [this, scene = scene_](std::shared_ptr<const plane::Distances> distances) {
                   measuring_ = false;
                   measured_ = scene;
                   slide_.distances = std::move(distances);
                   nextDistances_.start();
                   emit moved();
                 },
                 [this](const QString& message) {
                   measuring_ = false;
                   emit failed(message);
                 });
}

void PlaneLab::seek(double position) {
  pause();
  slide_.position = std::clamp(position, 0.0, 1.0);
  emit moved();
}

void PlaneLab::stepBy(int direction) {
  constexpr double kSlack = 1e-6;
  const int steps = scene_.wholeRun ? scene_.settings.outerSteps : innerSteps();
  const double now = slide_.position * steps;
  seek((direction > 0 ? std::floor(now + kSlack) + 1 : std::ceil(now - kSlack) - 1) / steps);
}

void PlaneLab::play() {
  if (slide_.position >= 1) slide_.position = 0;
  sinceTick_.start();
  ticker_.start();
  emit changed();
}

void PlaneLab::pause() {
  if (!playing()) return;
  ticker_.stop();
  emit changed();
}

void PlaneLab::tick() {
  const double seconds = scene_.wholeRun ? 5 : 2.5, passed = double(sinceTick_.restart()) / 1000;
  if (slide_.outcome) slide_.position = std::min(slide_.position + passed / seconds, 1.0);
  if (slide_.position >= 1) pause();
  emit moved();
}

}  // namespace dcts::ui
