#pragma once

#include <QElapsedTimer>
#include <QImage>
#include <QTimer>

#include "jobs/sweep/sweep_results.h"
#include "ui/support/errand.h"

namespace dcts::ui {

class RunHistory;

/// Runs one sweep at a time, and holds what the latest has made. The runs on show also go to the history.
class Sweeper : public QObject {
  Q_OBJECT

 public:
  /// The run in flight.
  struct Live {
    size_t cell;
    Frame frame;
    RunCurves curves;
  };

  Sweeper(Runner& runner, RunHistory& history);

  /// Puts a sweep on show, with all its cells empty.
  void prepare(const std::shared_ptr<const Sweep>& sweep);
  /// Runs what the sweep on show still lacks. Needs Runner::ready().
  void proceed();
  /// What is done stays.
  void stop();

  bool running() const { return errand_.running(); }
  /// Null before the first prepare().
  const SweepResults* results() const { return results_.get(); }
  const QImage& picture(size_t cell) const { return pictures_.at(cell); }
  const std::optional<Live>& live() const { return live_; }
  /// By the clock, without the time that it lay stopped.
  double seconds() const {
    return earlierSeconds_ + (clock_.isValid() ? double(clock_.elapsed()) / 1000 : 0);
  }

 signals:
  void changed();
  /// At most ten times a second, since drawing takes time from the runs.
  void liveChanged();
  void failed(const QString& message);

 private:
  void keep(SweepOutcome outcome);
  void settle();

  RunHistory& history_;
  std::shared_ptr<const Sweep> sweep_;
  std::unique_ptr<SweepResults> results_;
  std::vector<QImage> pictures_;
  std::optional<Live> live_;
  QTimer liveShown_;
  QElapsedTimer clock_;
  double earlierSeconds_ = 0;
  Errand errand_;
};

}  // namespace dcts::ui
