#include "cli/import_flags.h"

#include <iostream>

#include "base/error.h"
#include "cli/face_input.h"
#include "common/flags.h"

namespace dcts {
namespace {

std::string remedyFor(Question::Topic topic, Task task) {
  switch (topic) {
    case Question::Topic::Task:
      return text("Say what it is with --task ", listOfKeys(tasks()), ".");
    case Question::Topic::Pattern:
      return text("Name its file with --", infoOf(task).pattern()->key, ".");
    case Question::Topic::Range:
      return "Say where black and white lie: --range signed for [-1, 1], unit for [0, 1], or byte for 0 to "
             "255.";
    case Question::Topic::Centring:
      return "Say where the zero frequency is with --centring centre or corner.";
    case Question::Topic::FftScale:
      return "Say so with --fft-scale orthonormal or unscaled.";
  }
  return {};
}

}  // namespace

void ImportFlags::addTo(CLI::App& command) {
  op.addTo(command, text("Default: as the file says, else estimated for a picture and ", kDefaultNoise,
                         " for an array"));
  ImportChoices& given = op.given;
  for (CLI::Option* flag :
       {addChoice(command, "--centring", given.centring,
                  {{"centre", Centring::Centre}, {"corner", Centring::Corner}},
                  "phase: where the zero frequency is, if the values leave doubt"),
        addChoice(command, "--fft-scale", given.fftScale,
                  {{"orthonormal", FftScale::Orthonormal}, {"unscaled", FftScale::Unscaled}},
                  "phase: NumPy's norm=\"ortho\" or its default, if the values leave doubt"),
        addChoice(command, "--range", given.range,
                  {{"signed", Range::Signed}, {"unit", Range::Unit}, {"byte", Range::Byte}},
                  "An array's black and white: [-1, 1], [0, 1], or 0 to 255"),
        command.add_option("--truth", truthFile, "The original, to score the result against")
            ->type_name("FILE")})
    flag->group(OperatorFlags::kGroup);
}

ImportChoices ImportFlags::load() const {
  ImportChoices choices = op.load();
  if (!truthFile.empty()) choices.truth = readFace(truthFile);
  return choices;
}

Measurement readMeasurement(const std::string& file, const ImportChoices& given) {
  const MeasurementFile read = readMeasurementFile(file);
  const auto refusal = [&](const Question& question) {
    const Task task = given.task.value_or(read.stated.task.value_or(Task()));
    return Error(text(file, ": ", question.why, ' ', remedyFor(question.topic, task)));
  };
  if (!given.task && !read.stated.task)
    throw refusal({Question::Topic::Task,
                   read.picture
                       ? "A picture without a task is a photo: restore it in a command without arrays."
                       : "The file does not say how it was measured."});
  if (given.task && read.stated.task && given.task != read.stated.task)
    throw Error(text(file, ": It holds a measurement for ", keyOf(*read.stated.task), ", not for ",
                     keyOf(*given.task), "."));

  const ImportChoices settled = settle(read, given);
  if (const auto questions = openQuestions(read, settled); !questions.empty())
    throw refusal(questions.front());
  Measurement measurement = importMeasurement(read, settled);
  if (settled.range == Range::Byte && !given.range)
    throw refusal({Question::Topic::Range, describeValues(read.values)});
  if (read.picture && !given.noise && !read.stated.noise)
    std::cerr << file << ": Taking σ_y = " << measurement.noise << ", as estimated. --noise overrides it.\n";
  return measurement;
}

}  // namespace dcts
