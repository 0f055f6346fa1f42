#pragma once

// The tasks, as their operators describe them. No LibTorch types. docs/architecture.md tells how to add one.

#include <memory>
#include <span>

#include "base/settings.h"
#include "engine/parameter.h"

namespace dcts {

class Operator;
class SignalOps;

struct TaskInfo {
  std::string_view key;
  std::string_view label;
  std::string_view help;
  std::string_view icon;                   ///< a name in resources/icons
  std::vector<Parameter> parameters = {};  ///< at most one of them is a pattern

  /// A, with its conditioner, for pictures of this side.
  std::unique_ptr<Operator> (*make)(const OperatorSpec& op, int side, SignalOps& ops);
  /// Channels, height and width of y. Without it, they are the picture's.
  std::array<int, 3> (*shape)(const OperatorSpec& op, int side) = nullptr;
  /// Sets to 0 the entries of y that A does not measure, if there are any.
  void (*clearUnmeasured)(const OperatorSpec& op, Image& y) = nullptr;
  /// y holds Fourier magnitudes, so A is not linear, and y is shown on a logarithmic scale. Any other y is
  /// shown, saved and imported as a picture.
  bool magnitudes = false;

  /// DCTS's settings for one of kPresets, at the noise level σ_y.
  Settings (*preset)(std::string_view name, Task task, double noise);
  // The rivals' published step sizes. Where there is none, those of super-resolution serve.
  double dapsStep = 1e-4;
  double dpsStep = 0.3;

  Task task = {};  ///< set by tasks()

  /// Null if it has none.
  const Parameter* pattern() const;
};

std::span<const TaskInfo> tasks();
const TaskInfo& getPhotoTask();
const TaskInfo& infoOf(Task task);
std::string_view keyOf(Task task);
/// Throws UsageError for an unknown key.
Task taskNamed(std::string_view key);

/// Of all tasks.
std::span<const Parameter* const> allParameters();
const Parameter& parameterNamed(std::string_view key);
template <class Value>
const Value& valueOf(const OperatorSpec& op, std::string_view key) {
  return std::get<Value>(parameterNamed(key).in(op.values));
}

/// The task with just its own values.
OperatorSpec operatorOf(Task task, const ParameterValues& values);
/// The task's kernel or mask. Null if it has none, or that is yet to be drawn.
const Image* patternOf(const OperatorSpec& op);
/// operatorOf(), with a pattern drawn where none is given.
OperatorSpec withPattern(const OperatorSpec& op, int seed);

/// Channels, height and width of A(z) for a square z.
std::array<int, 3> measuredShape(const OperatorSpec& op, int side = kFaceSide);
/// Throws Error unless y has that shape.
void requireMeasuredShape(const OperatorSpec& op, const Image& y);
/// See TaskInfo::clearUnmeasured. It also makes a scratch under a mask count for nothing.
void clearUnmeasured(Measurement& measurement);

/// Of any tasks. Throws UsageError for a value out of range, and Error for an unusable pattern.
void validate(const ParameterValues& values, double noise);
/// Also throws UsageError if its pattern is missing.
void validate(const OperatorSpec& op, double noise);
/// Also throws Error for the wrong shape, or values that are not finite.
void validate(const Measurement& measurement);

/// The named preset for a task and its noise level σ_y. Throws UsageError for an unknown name.
Settings preset(std::string_view name, Task task, double noise, Sampler sampler = Sampler::Dcts);
/// Images through the network for one result. Phase retrieval takes more where it has to start again.
int denoiserCalls(const Settings& settings, Task task);

}  // namespace dcts
