#pragma once

#include "ui/support/runner.h"

namespace dcts::ui {

/// One piece of work at a time on the runner's engine, for whatever is not a run of Restore.
///
/// Restore's run goes first, and then the newest errand. Work that has to make way is stopped (the engine
/// throws Stopped) and is later called again from its start, so it must skip or repeat what it has done.
/// It may outlive its owner by a moment: it should hold what it needs by value.
class Errand : public QObject {
  Q_OBJECT

 public:
  /// What the work is given, on the engine's thread.
  struct Context {
    Engine& engine;        ///< with the window's prior loaded
    std::stop_token stop;  ///< pass it on as Observer::stop
    /// Runs a function on the window's thread, unless the errand was stopped or replaced by then.
    std::function<void(std::function<void()>)> post;
  };

  explicit Errand(Runner& runner) : runner_(runner) {}
  ~Errand() override { cancel_.request_stop(); }

  /// Needs Runner::ready(). Replaces this errand's earlier work.
  void start(std::function<void(const Context&)> work);
  void stop();
  bool running() const { return running_; }

 signals:
  /// The work has returned or failed, and all that it posted has run. Not sent after stop().
  void ended();
  /// With the message of what it threw, before ended().
  void failed(const QString& message);

 private:
  Runner& runner_;
  std::stop_source cancel_;
  bool running_ = false;
};

}  // namespace dcts::ui
