#include "ui/project/recalled_setup.h"

#include "jobs/synthesize.h"
#include "ui/support/convert.h"

namespace dcts::ui {
namespace {

/// The recipe's own measurement, where that was imported. Null if it is not at hand.
InputPointer recalledMeasurement(const Recipe& recipe, const InputPointer& current, const History& history) {
  const Origin& origin = recipe.origin;
  if (origin.noiseSeed || origin.measurementSha256.empty()) return {};
  std::shared_ptr<const Measurement> found;
  for (const RecordPointer& run : history.runs)
    if (run->recipe.origin.measurementSha256 == origin.measurementSha256) found = run->measurement;
  if (current->imported && sha256Of(current->imported->y) == origin.measurementSha256)
    found = current->imported;
  if (!found) return {};
  if (found == current->imported && found->op == recipe.op && found->noise == recipe.noise) return current;
  const Measurement asRestored{recipe.op, recipe.noise, found->y, found->truth};
  validate(asRestored);
  return measuredInput(qt(origin.input), std::make_shared<const Measurement>(asRestored));
}

/// Null if it is not at hand.
InputPointer recalledOriginal(const Origin& origin, const InputPointer& current, const History& history) {
  if (origin.originalSha256.empty()) return {};
  for (const auto& inputs : {std::vector{current}, sampleInputs()})
    for (const InputPointer& input : inputs)
      if (sha256Of(input->face) == origin.originalSha256) return input;
  for (const RecordPointer& run : history.runs)
    if (const auto& truth = run->measurement->truth;
        truth && run->recipe.origin.originalSha256 == origin.originalSha256)
      return faceInput(qt(run->input), "From the history", *truth);
  return {};
}

void degradeAs(Problem& problem, const Recipe& recipe, const QString& pictureName) {
  const OperatorSpec& op = recipe.op;
  problem.op.task = op.task;
  problem.noise = recipe.noise;
  problem.seed = recipe.origin.noiseSeed.value_or(0);
  for (const Parameter& parameter : infoOf(op.task).parameters)
    if (!parameter.isPattern()) parameter.set(problem.op.values, parameter.in(op.values));
  const Image* pattern = patternOf(op);
  if (pattern == nullptr) return;
  const Parameter& parameter = *infoOf(op.task).pattern();
  if (parameter.in(op.values) == parameter.in(problem.op.values)) return;
  problem.setPattern(parameter, *pattern, pictureName);
  for (const Parameter::Drawing& drawing : parameter.drawings)
    if (drawing.draw(problem.seed) == *pattern) problem.setPattern(parameter, std::string(drawing.key));
}

/// Sets the problem, and returns RecalledSetup::mismatch.
std::string recallProblem(Problem& problem, const Recipe& recipe, const QString& pictureName,
                          const History& history) {
  const Origin& origin = recipe.origin;
  if (const InputPointer measurement = recalledMeasurement(recipe, problem.input, history)) {
    problem.input = measurement;
    return {};
  }
  const InputPointer original = recalledOriginal(origin, problem.input, history);
  if (original)
    problem.input = original;
  else if (problem.imported() != nullptr && problem.task() != recipe.op.task)
    problem.input = sampleInputs().front();
  if (problem.imported() == nullptr) degradeAs(problem, recipe, pictureName);

  if (!original)
    return text(
        origin.input.empty() ? "It does not name its input" : "Its input, " + origin.input + ", is not open",
        ", so the settings apply to ", problem.input->name.toStdString(),
        problem.imported() != nullptr ? ", with that file's own operator and noise." : ".");
  const Measurement remade = synthesize(original->face, problem.op, problem.noise, problem.seed);
  if (sha256Of(remade.y) == origin.measurementSha256) return {};
  return origin.noiseSeed
             ? "Its measurement, made anew here, is not the same to the last digit."
             : "Its measurement, " + origin.input + ", is not open, so its original has new noise.";
}

}  // namespace

RecalledSetup recallSetup(const QString& name, const Recipe& recipe, const Setup& current,
                          const History& history) {
  Setup setup = current;
  std::string mismatch = recallProblem(setup.problem, recipe, name, history);
  setup.settings = recipe.settings;
  setup.assumedNoise.reset();
  for (const std::string_view presetName : kPresets)
    if (Setup{setup.problem, presetName, setup.settings}.followsPreset()) setup.presetName = presetName;
  return {setup, std::move(mismatch)};
}

}  // namespace dcts::ui
