#include "jobs/import.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <numeric>

#include "io/file.h"
#include "jobs/channels.h"
#include "jobs/evidence.h"

namespace dcts {
namespace {

template <class T>
void fillGap(std::optional<T>& choice, const std::type_identity_t<std::optional<T>>& fallback) {
  if (!choice) choice = fallback;
}

/// The first task whose shape y has, unless a later one has its pattern given, or y's lack of colour.
std::optional<Task> taskOfShape(const Image& y, const ParameterValues& given) {
  std::optional<Task> best;
  int bestEvidence = -1;
  for (const TaskInfo& info : tasks()) {
    OperatorSpec op = operatorOf(info.task, given);
    for (const Parameter& parameter : info.parameters)
      if (const auto value = parameter.infer != nullptr ? parameter.infer(y, false) : std::nullopt)
        parameter.set(op.values, *value);
    const auto [channels, height, width] = measuredShape(op);
    if (height != y.height || width != y.width || (info.magnitudes && !hasZeroFrequencyPeak(y))) continue;
    const int evidence = patternOf(op) != nullptr ? 2 : channels == 1 && isGray(y) ? 1 : 0;
    if (evidence <= bestEvidence) continue;
    best = info.task;
    bestEvidence = evidence;
  }
  return best;
}

Image zeroFrequencyToCentre(const Image& y) {
  Image centred = y;
  for (int c = 0; c < y.channels; ++c)
    for (int row = 0; row < y.height; ++row)
      for (int column = 0; column < y.width; ++column)
        centred.at(c, (row + y.height / 2) % y.height, (column + y.width / 2) % y.width) =
            y.at(c, row, column);
  return centred;
}

/// Why the values cannot be a measurement for the chosen task, whatever else is answered.
std::optional<std::string> misfitOf(const MeasurementFile& file, const ImportChoices& settled) try {
  if (!settled.task) return {};
  if (file.picture && holdsMagnitudes(settled))
    return "A picture cannot hold phase magnitudes. Use an array.";
  const OperatorSpec op = operatorOf(settled);
  validate(op.values, 0);
  requireMeasuredShape(op, convertedValues(file, settled));
  return {};
} catch (const Error& error) {
  return error.what();
}

/// Refuses values that the chosen units cannot explain.
void requirePlausibleValues(const MeasurementFile& file, const Measurement& measurement) {
  const auto& y = measurement.y.values;
  const double size = infoOf(measurement.op.task).magnitudes
                          ? brightnessOfMagnitudes(measurement.y)
                          : std::abs(std::accumulate(y.begin(), y.end(), 0.0)) / double(y.size());
  const bool spiked = std::ranges::any_of(y, [](float value) { return std::abs(value) > 1e4; });
  if (size > 2 || spiked) throw Error(describeValues(file.values) + " They do not fit the chosen range.");
}

}  // namespace

ImportChoices settle(const MeasurementFile& file, ImportChoices given) {
  const Image& y = file.values;
  const auto takeStated = [&](auto... members) { (fillGap(given.*members, file.stated.*members), ...); };
  using C = ImportChoices;
  takeStated(&C::task, &C::centring, &C::fftScale, &C::range, &C::noise, &C::truth);
  given.values.insert(file.stated.values.begin(), file.stated.values.end());
  if (file.picture) given.range = Range::Signed;

  fillGap(given.task, taskOfShape(y, given.values));
  for (const Parameter* parameter : allParameters())
    if (const auto value = parameter->infer != nullptr ? parameter->infer(y, file.picture) : std::nullopt)
      given.values.emplace(parameter->key, *value);
  if (holdsMagnitudes(given)) {
    fillGap(given.centring, certainCentring(y));
    settleMagnitudeUnits(y, given);
  } else {
    fillGap(given.range, certainRange(y));
  }
  if (!given.noise) given.noise = file.picture ? estimateNoise(convertedValues(file, given)) : kDefaultNoise;
  return given;
}

std::string describeValues(const Image& values) {
  const auto [low, high] = std::ranges::minmax(values.values);
  return std::format("Its values lie between {:.3g} and {:.3g}.", low, high);
}

std::vector<Question> openQuestions(const MeasurementFile& file, const ImportChoices& settled) {
  using Topic = Question::Topic;
  std::vector<Question> questions;
  const bool phase = holdsMagnitudes(settled);
  if (!settled.task)
    questions.push_back({Topic::Task, text("Its shape, ", file.values.shape(), ", fits no task.")});
  if (misfitOf(file, settled)) return questions;
  const Parameter* pattern = settled.task ? infoOf(*settled.task).pattern() : nullptr;
  if (pattern != nullptr && pattern->patternIn(settled.values) == nullptr)
    questions.push_back({Topic::Pattern, std::string(pattern->whyNeeded)});
  if (!settled.range) questions.push_back({Topic::Range, describeValues(file.values)});
  if (phase && !settled.centring)
    questions.push_back({Topic::Centring, "Its magnitudes peak neither at the centre nor at the corner."});
  if (phase && !settled.fftScale)
    questions.push_back({Topic::FftScale, "Its magnitudes do not show how the FFT was scaled."});
  return questions;
}

OperatorSpec operatorOf(const ImportChoices& choices) {
  return operatorOf(choices.task.value_or(OperatorSpec().task), choices.values);
}

bool holdsMagnitudes(const ImportChoices& choices) {
  return choices.task && infoOf(*choices.task).magnitudes;
}

Image convertedValues(const MeasurementFile& file, const ImportChoices& settled) {
  Image y = file.values;
  const Range range = settled.range.value_or(Range::Signed);
  if (holdsMagnitudes(settled)) {
    const double gain = magnitudeGain(range, settled.fftScale.value_or(FftScale::Orthonormal), y.width);
    for (float& value : y.values) value = float(value * gain);
    return settled.centring == Centring::Corner ? zeroFrequencyToCentre(y) : y;
  }
  if (range != Range::Signed)
    for (float& value : y.values) value = value / (range == Range::Byte ? 127.5F : 0.5F) - 1;
  // A picture's channels say little: gray photos are saved in colour, and small or blurred ones may be gray.
  if (const OperatorSpec op = operatorOf(settled); measuredShape(op)[0] == 1)
    return file.picture || isGray(y) ? toGray(y, valueOf<std::array<double, 3>>(op, "gray-weights")) : y;
  return file.picture ? toColour(y) : y;
}

Measurement importMeasurement(const MeasurementFile& file, const ImportChoices& settled) {
  return namingFile(file.name, [&] {
    if (const auto questions = openQuestions(file, settled); !questions.empty())
      throw Error(questions.front().why);
    if (const auto misfit = misfitOf(file, settled)) throw Error(*misfit);
    Measurement measurement{operatorOf(settled), settled.noise.value_or(kDefaultNoise),
                            convertedValues(file, settled), settled.truth};
    validate(measurement);
    clearUnmeasured(measurement);
    requirePlausibleValues(file, measurement);
    return measurement;
  });
}

}  // namespace dcts
