#include "engine/tasks.h"

#include <algorithm>

#include "base/error.h"
#include "base/presets.h"

namespace dcts {

const Parameter* TaskInfo::pattern() const {
  const auto found = std::ranges::find_if(parameters, &Parameter::isPattern);
  return found != parameters.end() ? &*found : nullptr;
}

const TaskInfo& infoOf(Task task) {
  return task == Task::Photo ? getPhotoTask() : tasks()[size_t(task)];
}

std::string_view keyOf(Task task) {
  return infoOf(task).key;
}

Task taskNamed(std::string_view key) {
  for (const TaskInfo& info : tasks())
    if (info.key == key) return info.task;
  throw UsageError(text("There is no task \"", key, "\". Choose ", listOfKeys(tasks()), "."));
}

std::span<const Parameter* const> allParameters() {
  static const std::vector<const Parameter*> kParameters = [] {
    std::vector<const Parameter*> all;
    for (const TaskInfo& info : tasks())
      for (const Parameter& parameter : info.parameters) all.push_back(&parameter);
    return all;
  }();
  return kParameters;
}

const Parameter& parameterNamed(std::string_view key) {
  for (const Parameter* parameter : allParameters())
    if (parameter->key == key) return *parameter;
  throw UsageError(text("No task has a parameter \"", key, "\"."));
}

OperatorSpec operatorOf(Task task, const ParameterValues& values) {
  OperatorSpec op{task};
  for (const Parameter& parameter : infoOf(task).parameters) parameter.set(op.values, parameter.in(values));
  return op;
}

const Image* patternOf(const OperatorSpec& op) {
  const Parameter* pattern = infoOf(op.task).pattern();
  return pattern != nullptr ? pattern->patternIn(op.values) : nullptr;
}

OperatorSpec withPattern(const OperatorSpec& op, int seed) {
  OperatorSpec drawn = operatorOf(op.task, op.values);
  for (const Parameter& parameter : infoOf(op.task).parameters)
    if (const auto* drawing = parameter.drawingIn(op.values))
      parameter.set(drawn.values, drawing->draw(seed));
  return drawn;
}

std::array<int, 3> measuredShape(const OperatorSpec& op, int side) {
  if (op.blind) return {3, op.blind->size, op.blind->size};
  const auto shape = infoOf(op.task).shape;
  return shape == nullptr ? std::array{3, side, side} : shape(op, side);
}

void requireMeasuredShape(const OperatorSpec& op, const Image& y) {
  const auto [channels, height, width] = measuredShape(op);
  if (y.channels != channels || y.height != height || y.width != width)
    throw Error(text("The measurement is ", y.shape(), ", but ", keyOf(op.task),
                     " with these parameters needs ", channels, "×", height, "×", width, "."));
}

void clearUnmeasured(Measurement& measurement) {
  if (const auto clear = infoOf(measurement.op.task).clearUnmeasured) clear(measurement.op, measurement.y);
}

void validate(const ParameterValues& values, double noise) {
  if (!(noise >= 0 && noise <= kMaxNoise))
    throw UsageError(text("The noise level σ_y must lie between 0 and ", kMaxNoise, ", not ", noise, "."));
  for (const auto& [key, value] : values) parameterNamed(key).validate(value);
}

void validate(const OperatorSpec& op, double noise) {
  validate(op.values, noise);
  if (op.composed.has_value() + op.blind.has_value() != (op.task == Task::Photo ? 1 : 0))
    throw UsageError("Task::Photo, and no other task, requires exactly one of composed and blind.");
  if (op.composed) validate(*op.composed);
  if (op.blind && !(op.blind->detail >= 0 && op.blind->detail <= 1))
    throw UsageError(text("detail must be in [0, 1], got ", op.blind->detail, "."));
  if (const Parameter* pattern = infoOf(op.task).pattern(); pattern != nullptr && patternOf(op) == nullptr)
    throw UsageError(std::string(pattern->whyNeeded));
}

void validate(const Measurement& measurement) {
  validate(measurement.op, measurement.noise);
  requireMeasuredShape(measurement.op, measurement.y);
  if (!measurement.y.finite()) throw Error("The measurement holds NaN or infinite values.");
  if (!measurement.truth) return;
  const Image& truth = *measurement.truth;
  if (truth.channels != 3 || truth.height != kFaceSide || truth.width != kFaceSide)
    throw Error(text("The original is ", truth.shape(), ", but must be 3×", kFaceSide, "×", kFaceSide, "."));
  if (!truth.finite()) throw Error("The original holds NaN or infinite values.");
}

Settings preset(std::string_view name, Task task, double noise, Sampler sampler) {
  if (std::ranges::find(kPresets, name) == kPresets.end())
    throw UsageError(text("There is no preset \"", name, "\". Choose fast, best or paper."));
  const Settings own = infoOf(task).preset(name, task, noise);
  return sampler == Sampler::Dcts ? own : rivalPreset(name, task, own, sampler);
}

int denoiserCalls(const Settings& settings, Task task) {
  return settings.runs * (totalSteps(settings) + (task == Task::Phase ? kTurns : 0));
}

}  // namespace dcts
