#pragma once

#include <QUndoStack>

#include "jobs/history.h"
#include "jobs/saved_recipe.h"
#include "ui/restore/playback.h"
#include "ui/restore/setup.h"
#include "ui/support/background.h"

namespace dcts::ui {

/// The Restore workspace without its widgets: what is chosen, when that runs, and what came of it.
class Session : public QObject {
  Q_OBJECT

 public:
  struct Run {
    Setup setup;
    Recipe recipe;
    RecordPointer recalled = {};  ///< where it was not run here, but came with a project

    /// It may hash the prior, so keep it off the window's thread.
    SavedRecipe saved() const;
  };
  struct Finished {
    Run run;
    Result result;
    int serial = 0;  ///< tells one finished run from the next
  };

  explicit Session(Runner& runner);

  /// Changes the setup as one step of Undo, named `what`, and runs it unless that would take long.
  void edit(const QString& what, const std::function<void(Setup&)>& change);
  void setInput(const InputPointer& input);
  /// As edit(), for a whole setup that was saved: no preset takes the place of its settings.
  void bringBack(const QString& what, const Setup& setup);
  /// Shows a run of the current setup in place of running it, until the next change or restore().
  void recall(const RecordPointer& record);
  /// Runs the setup however long that takes, and plays it at the chosen pace.
  void restore();
  void stop();
  void togglePause();
  void stepForward();

  const Setup& setup() const { return setup_; }
  /// The measurement on show. It lags behind the setup while it is made, and during a long run.
  const Scene& scene() const { return scene_; }
  /// The run that was started last.
  const std::optional<Run>& run() const { return run_; }
  /// The run whose frame is on show.
  const std::optional<Run>& framed() const { return framed_; }
  const std::optional<Finished>& finished() const { return finished_; }
  /// The finished run, if it is the one on show.
  const Finished* finishedOnShow() const { return showsFinished_ && finished_ ? &*finished_ : nullptr; }
  /// Whether the setup has not been run, and will not be until restore().
  bool waitsForRestore() const;
  double expectedSeconds() const { return runner_.secondsFor(setup_.settings, setup_.problem.task()); }

  const Runner& runner() const { return runner_; }
  Playback& playback() { return playback_; }
  QUndoStack& history() { return history_; }

 signals:
  void changed();
  /// A run has finished. The record is not stamped yet.
  void ran(const dcts::RunRecord& record);
  /// The person has asked for something new.
  void movedOn();
  void failed(const QString& message);
  void remarked(const QString& message);

 private:
  /// Why a run is due. A later one outranks an earlier.
  enum class Cause { None, Tweak, NewScene, Asked };

  void adopt(const Setup& setup);
  void request(Cause cause);
  void advance();
  void prepare(const Setup& setup, Cause wanted);
  void launch(const Setup& setup, Cause cause);
  void showRecalled();
  void showWaitingScene();
  void finish(const Run& run, const Result& result);
  bool mayRun(const Setup& setup, Cause cause) const;
  void takeFrame(const FramePointer& frame);
  void takeResult(const Result& result);

  Runner& runner_;
  Setup setup_;
  Scene scene_;
  std::optional<Run> run_;
  std::shared_ptr<const Measurement> measured_;  ///< what `run_` restores
  std::optional<Run> framed_;
  std::optional<Finished> finished_;
  RecordPointer recalled_;
  bool showsFinished_ = false;
  Cause due_ = Cause::None;
  bool preparing_ = false;
  bool stopped_ = false;
  int stops_ = 0;
  bool hasEstimate_ = false;  ///< whether the run in flight has got past its starting noise
  QTimer dragging_;           ///< active for a moment after each tweak
  QUndoStack history_;
  Playback playback_;
  Background background_;
};

}  // namespace dcts::ui
