#pragma once

#include <QObject>
#include <map>

#include "engine/worker.h"
#include "jobs/priors.h"

namespace dcts::ui {

using FramePointer = std::shared_ptr<const Frame>;

/// The worker and its prior as the window's thread sees them. Restore runs on it directly, and
/// other work goes through an Errand.
class Runner : public QObject {
  Q_OBJECT

 public:
  /// A run expected to take longer waits to be asked for, and only Stop ends it early.
  static constexpr double kLongSeconds = 5;

  Runner();

  /// Drops the run in flight. If the prior is refused, the earlier one stays.
  void usePrior(const Prior& prior);
  const std::optional<Prior>& prior() const { return prior_; }
  const std::optional<Prior>& loadingPrior() const { return loading_; }
  /// The one that is being loaded, or else the one in use.
  const std::optional<Prior>& latestPrior() const { return loading_ ? loading_ : prior_; }
  bool ready() const { return prior_ && !loading_; }
  /// Where the prior runs, and its time per call.
  const Worker::Ready& engine() const { return engine_; }
  /// From the last run of this kind, or else from the quickest call that was seen.
  double secondsFor(const Settings& settings, Task task) const;

  /// Needs ready(). Drops the run in flight.
  void start(const Job& job);
  void stop();
  void pause() { worker_.pause(); }
  void resume() { worker_.resume(); }
  void step() { worker_.step(); }
  bool running() const { return running_; }
  bool inLongRun() const { return running_ && long_; }

 signals:
  void changed();
  void priorLoaded();
  void priorRefused(const QString& message);
  void frameArrived(const dcts::ui::FramePointer& frame);
  void finished(const dcts::Result& result);
  void failed(const QString& message);
  void noticed(const QString& message);

 private:
  friend class Errand;

  using Kind = std::tuple<Task, Solver, Sampler>;

  void receive(int run, Worker::Event& event);
  void learnSpeed(const Result& result);

  std::optional<Prior> prior_;
  std::optional<Prior> loading_;
  Worker::Ready engine_{};
  Kind kind_;  ///< of the run in flight
  std::map<Kind, double> secondsPerCall_;
  int run_ = -1;
  bool running_ = false;
  bool long_ = false;
  Worker worker_;  ///< last, so that its thread ends first
};

}  // namespace dcts::ui
