#pragma once

#include <QElapsedTimer>
#include <QList>
#include <QTimer>
#include <vector>

#include "jobs/history.h"
#include "ui/support/runner.h"

namespace dcts::ui {

/// The frames of the latest run, and which one is on show. Adding a frame draws nothing, so
/// frames may come at any rate.
class Playback : public QObject {
  Q_OBJECT

 public:
  static constexpr size_t kMemoryLimit = size_t(128) << 20;

  /// The scores of every step, each at the noise level that the step started from.
  struct Curves {
    QList<double> sigma;
    QList<double> residual;
    QList<double> psnr;  ///< empty without an original
  };

  explicit Playback(size_t memoryLimit = kMemoryLimit);

  /// A run has started. What is on show stays until that run has something to show. Unless
  /// `paced`, its frames are shown as they come, from the first with an estimate.
  void begin(bool paced);
  void add(const FramePointer& frame);
  /// No more frames will come.
  void end();
  void clear();
  /// Shows the result and the curves of a run whose frames are gone.
  void showEnd(const RunRecord& run);

  void play();
  void pause();
  /// Pauses on the last kept frame at or before `step`.
  void seek(int step);
  void stepBack();
  /// False if the next frame is not made yet. It is then shown when it comes.
  bool stepForward();
  /// How long a whole run plays; 0 shows frames as they come.
  void setPace(double seconds) { pace_ = seconds; }

  bool playing() const { return playing_; }
  /// Null until a run has sent one.
  const FramePointer& shown() const { return shown_; }
  int latestStep() const { return kept_.empty() ? 0 : kept_.back()->step; }
  size_t keptBytes() const;
  const Curves& curves() const { return curves_; }

 signals:
  /// While frames arrive or play, at most thirty times a second.
  void changed();

 private:
  void adoptOpening();
  void keep(const FramePointer& frame);
  void tick();
  void wake();
  std::vector<FramePointer>::const_iterator firstAfter(int step) const;
  /// The last kept frame at or before `step`, or else the first.
  const FramePointer& keptAt(int step) const;

  size_t memoryLimit_;
  std::vector<FramePointer> kept_;  ///< every `stride_`th step, and the latest
  int stride_ = 1;
  Curves curves_;
  FramePointer opening_;  ///< step 0 of a run that is not on show yet
  FramePointer shown_;
  double playhead_ = 0;  ///< in steps
  double pace_ = 2;
  bool paced_ = true;
  bool playing_ = false;
  bool awaitingRun_ = false;
  bool awaitingStep_ = false;
  bool ended_ = true;
  bool dirty_ = false;
  QTimer ticker_;
  QElapsedTimer sinceTick_;
};

}  // namespace dcts::ui
