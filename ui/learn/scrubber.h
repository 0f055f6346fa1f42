#pragma once

#include <QTimer>

#include "jobs/learn/step_slide.h"
#include "ui/learn/learn_scene.h"
#include "ui/restore/session.h"
#include "ui/support/errand.h"

namespace dcts::ui {

/// One step, opened up: which inner step of which run is wanted, and getting its pictures. The measurement is
/// the session's, and the settings are Learn's own.
class Scrubber : public LearnScene {
  Q_OBJECT

 public:
  enum class Preset { Lesson, Paper, Restore };

  Scrubber(Runner& runner, Session& session);

  const learn::StepPlace& place() const { return slide_.curves; }
  /// Its pictures may be of an earlier place.
  const learn::StepSlide& slide() const { return slide_; }
  /// Null while there is no prior or no measurement.
  const std::shared_ptr<Trace>& trace() const { return trace_; }
  const Runner& runner() const { return runner_; }
  bool shown() const { return current_ && slide_.place == place(); }
  /// Whether place() is too far off to be reached without compute().
  bool waits() const { return trace_ && !shown() && !seeking_; }
  /// Whether it is on a long way that the person asked for. Only stop() ends that.
  bool locked() const { return seeking_ && long_; }
  bool working() const { return errand_.running(); }
  double secondsToPlace() const { return trace_ ? secondsFor(trace_->callsFor(place().step())) : 0; }

  /// The start of the flow that the tour shows.
  learn::StepPlace lessonPlace() const;
  Preset preset() const { return preset_; }
  Settings presetSettings() const;
  void usePreset(Preset preset);
  /// The place keeps its noise level and its s, as nearly as it can.
  void edit(const std::function<void(Settings&)>& change);
  void goTo(const learn::StepPlace& place);
  void setCloseUp(std::optional<learn::StepPart> part);
  /// Goes to place() however long that takes, and then through the rest of the run.
  void compute();
  void stop();
  /// Plays this inner flow from its start, and no further.
  void playFlow();

  void setActive(bool active) override;
  void stepBy(int direction) override;
  void play() override;
  void pause() override;
  bool playing() const override { return lastToPlay_.has_value(); }
  int innerSteps() const override { return place().innerSteps(); }
  void setInnerSteps(int count) override;

 signals:
  /// The trace has got further.
  void progressed();
  /// A new task has brought its own settings.
  void taskChanged();

 private:
  double secondsFor(int calls) const;
  void followSession();
  void startAtTellingStep();
  void dropTrace();
  void advance();
  void seek();
  void take(const StepPointer& step);
  void playOn();

  Runner& runner_;
  Session& session_;
  std::shared_ptr<const Measurement> measurement_;
  Task task_ = Task::SuperResolution;  ///< as chosen: the measurement follows a moment later
  Preset preset_ = Preset::Lesson;
  learn::StepSlide slide_;
  std::shared_ptr<Trace> trace_;
  std::optional<int> lastToPlay_;
  bool current_ = false;  ///< whether the slide's pictures come from `trace_`
  bool active_ = false;
  bool asked_ = false;
  bool stopped_ = false;
  bool seeking_ = false;
  bool near_ = false;  ///< whether that seek takes a few calls only
  bool long_ = false;
  QTimer nextStep_;
  QTimer progress_;
  Errand errand_;
};

}  // namespace dcts::ui
