#pragma once

#include <atomic>
#include <deque>
#include <map>

#include "engine/engine.h"
#include "engine/learn/inner_step.h"

namespace dcts {

using StepPointer = std::shared_ptr<const InnerStep>;

/// Any inner step of one run, exactly, in any order and in bounded memory. It keeps evenly spaced waypoints
/// and the latest steps, and computes the rest again. For one prior, on the engine's thread; only
/// reached(), spacing() and callsFor() may be asked from another.
class Trace {
 public:
  static constexpr size_t kMemoryLimit = 500'000'000;
  /// Called after each denoiser call.
  using Progress = std::function<void()>;

  /// Throws UsageError unless the job is a valid one for DCTS or point refresh.
  explicit Trace(Job job, size_t memoryLimit = kMemoryLimit);

  const Job& job() const { return job_; }
  /// L·M
  int steps() const { return steps_; }
  /// Steps up to this one are near a waypoint.
  int reached() const { return reached_; }
  /// The steps between waypoints, once the first has been taken.
  int spacing() const { return spacing_; }
  /// The most denoiser calls that at() will make for this step.
  int callsFor(int step) const;

  /// If these two are stopped, their work is kept.
  StepPointer at(Engine& engine, int step, const Progress& progress = {});
  /// Lays the waypoints to the end of the run.
  void complete(Engine& engine, const Progress& progress = {});

  /// What it holds now.
  size_t bytes() const;

 private:
  using Place = std::shared_ptr<const Waypoint>;

  Place advance(Engine& engine, const Place& from, InnerStep* opened);
  int spacingFor(size_t memoryBytes) const;

  Job job_;
  int steps_;
  size_t limit_;
  std::map<int, Place> waypoints_;
  Place furthest_;
  Place latest_;  ///< after the step that was asked for last
  std::deque<StepPointer> recent_;
  std::atomic<int> spacing_ = 1;
  std::atomic<int> reached_ = 0;
};

}  // namespace dcts
