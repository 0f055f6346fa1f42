#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>
#include <variant>

#include "engine/engine.h"

namespace dcts {

/// Owns the sampling thread and its Engine. No method but the destructor waits for that thread.
class Worker {
 public:
  struct Request {
    PriorSource prior;
    std::optional<Job> job = {};  ///< without one, the prior is only loaded and timed
    /// Runs on the thread once the prior is loaded. It may use the engine, and throw Error to refuse the
    /// prior.
    std::function<void(Engine&)> vet = {};
  };

  /// The prior is loaded, and sampling starts.
  struct Ready {
    std::string description;
    double secondsPerCall;
  };
  struct Notice {
    std::string message;
  };
  struct Failure {
    std::string message;
  };
  /// A run sends Ready, its Frames and then a Result. A Failure ends it early; a dropped run falls silent.
  using Event = std::variant<Ready, Frame, Result, Notice, Failure>;
  /// Called on the worker's thread: hand the event over and return. Drop those of earlier runs.
  using Listener = std::function<void(int run, Event event)>;

  /// Any other work with the engine. Runs go first, and then the newest chore. One that has to make way is
  /// stopped, and later starts again.
  struct Chore {
    PriorSource prior;  ///< loaded before each start
    std::function<void(Engine&, const std::stop_token&)> work;
    /// Called once on the thread, with the message of a failure, unless the chore was cancelled.
    std::function<void(const std::optional<std::string>& failure)> ended;
    std::stop_token cancel;
  };

  Worker(Device device, Precision precision, Listener listener);
  ~Worker();

  /// Drops the run in flight, lifts a pause, and returns the new run's number.
  int start(Request request);
  void stop();
  void add(Chore chore);
  /// Holds the run after its next frame, unless chores are waiting.
  void pause();
  void resume();
  /// Lets the run go on for one more frame, and holds it there.
  void step();

 private:
  void serve(const std::stop_token& closing);
  void perform(Engine& engine, const Request& request, int run, const std::stop_token& stop);
  void serveRun(std::unique_lock<std::mutex>& lock, int& run);
  void serveChore(std::unique_lock<std::mutex>& lock, const std::stop_token& closing);
  Engine& engine();
  void allowFrames(std::optional<int> count);

  EngineOptions options_;
  Listener listener_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<Request> waiting_;
  std::stop_source current_;
  std::vector<Chore> chores_;  ///< the newest last, without the one under way
  std::stop_source currentChore_;
  std::optional<Engine> engine_;  ///< made, used and destroyed on the thread
  int latestRun_ = 0;
  std::optional<int> framesAllowed_;  ///< set while paused
  std::jthread thread_;               ///< last, so that it ends before the rest is destroyed
};

}  // namespace dcts
