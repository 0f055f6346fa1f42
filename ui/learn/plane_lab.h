#pragma once

#include <QElapsedTimer>
#include <QTimer>

#include "jobs/learn/plane_slide.h"
#include "ui/learn/learn_scene.h"
#include "ui/support/background.h"

namespace dcts::ui {

/// The plane's scene, and the particles that follow it. They are computed off the window's thread, always
/// for the newest scene.
class PlaneLab : public LearnScene {
  Q_OBJECT

 public:
  PlaneLab();

  const plane::Scene& scene() const { return scene_; }
  /// Its outcome is null at first, and may be a moment behind scene().
  const learn::PlaneSlide& slide() const { return slide_; }
  /// Whether particles and distances are those of scene().
  bool settled() const { return flowed() && measured_ == scene_; }

  void edit(const std::function<void(plane::Scene&)>& change);
  void showRefresh(bool shown);
  /// From 0 to 1.
  void seek(double position);

  void setActive(bool active) override;
  void stepBy(int direction) override;
  void play() override;
  void pause() override;
  bool playing() const override { return ticker_.isActive(); }
  int innerSteps() const override { return stepsPerLevel(scene_.settings); }
  void setInnerSteps(int count) override;

 signals:
  /// The slide is to be drawn again. Unlike changed(), it comes at every frame.
  void moved();

 private:
  bool flowed() const { return slide_.outcome && slide_.outcome->scene == scene_; }
  void computeFlow();
  void computeDistances();
  void tick();

  plane::Scene scene_;
  learn::PlaneSlide slide_;
  std::optional<plane::Scene> measured_;  ///< the scene of the slide's distances
  bool active_ = false;
  bool flowing_ = false;
  bool measuring_ = false;
  QTimer ticker_;
  QElapsedTimer sinceTick_;
  QTimer nextDistances_;  ///< they take far longer than a flow, so they come a few times a second
  Background flows_;
  Background distances_;
};

}  // namespace dcts::ui
