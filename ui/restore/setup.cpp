#include "ui/restore/setup.h"

#include "jobs/display.h"
#include "jobs/face.h"
#include "jobs/synthesize.h"
#include "ui/support/convert.h"

namespace dcts::ui {

void Problem::setPattern(const Parameter& parameter, const ParameterValue& value, const QString& name) {
  parameter.set(op.values, value);
  patternNames.remove(parameter.key);
  if (parameter.patternIn(op.values) != nullptr) patternNames[parameter.key] = name;
}

std::shared_ptr<const Measurement> measurementOf(const Problem& problem) {
  if (problem.input->imported) return problem.input->imported;
  return std::make_shared<const Measurement>(
      synthesize(problem.input->face, problem.op, problem.noise, problem.seed));
}

const std::vector<InputPointer>& sampleInputs() {
  static const std::vector<InputPointer> kInputs = [] {
    std::vector<InputPointer> inputs;
    for (const Sample& sample : samples())
      inputs.push_back(faceInput(qt(sample.name), qt(sample.credit), sample.image));
    return inputs;
  }();
  return kInputs;
}

InputPointer faceInput(const QString& name, const QString& note, const Image& face) {
  return std::make_shared<const Input>(Input{name, note, forScreen(toPicture(face)), face});
}

InputPointer measuredInput(const QString& name, const std::shared_ptr<const Measurement>& measurement) {
  const auto file =
      std::make_shared<const MeasurementFile>(archivedMeasurement(name.toStdString(), *measurement));
  return std::make_shared<const Input>(Input{.name = name,
                                             .note = qt(measurement->y.shape()) + " values",
                                             .thumbnail = forScreen(pictureOf(*measurement)),
                                             .imported = measurement,
                                             .origin = {name, file}});
}

}  // namespace dcts::ui
