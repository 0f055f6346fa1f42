#include "jobs/measurement_archive.h"

#include <QString>
#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "io/array_image.h"
#include "jobs/migration.h"
#include "jobs/pattern.h"

namespace dcts {
namespace {

constexpr const char* kVersionKey = "dcts_version";

const Array& entryOf(const Arrays& arrays, const std::string& name) {
  const auto found = arrays.find(name);
  if (found == arrays.end()) throw Error(text("The archive lacks \"", name, "\"."));
  return found->second;
}

/// Rounded to float32's seven digits, so that 0.05 comes back as 0.05.
double scalarOf(const Arrays& arrays, const std::string& name) {
  const auto& values = entryOf(arrays, name).values;
  if (values.size() != 1 || !(std::abs(values[0]) < 1e6))
    throw Error(text("The archive's \"", name, "\" is not a usable number."));
  return QString::number(values[0], 'g', 7).toDouble();
}

Array scalarArray(double value) {
  return {{}, {float(value)}};
}

std::string entryNameOf(const Parameter& parameter) {
  std::string name(parameter.key);
  std::ranges::replace(name, '-', '_');
  return name;
}

Array entryFor(const Parameter& parameter, const ParameterValue& value) {
  if (const auto* pattern = std::get_if<Image>(&value)) return patternArray(parameter, *pattern);
  if (const auto* three = std::get_if<std::array<double, 3>>(&value))
    return {{3}, std::vector<float>(three->begin(), three->end())};
  return scalarArray(std::get<double>(value));
}

ParameterValue valueInArchive(const Parameter& parameter, const Arrays& arrays) {
  const std::string name = entryNameOf(parameter);
  const Array& entry = entryOf(arrays, name);
  if (parameter.isPattern()) return patternFrom(parameter, entry);
  for (const Parameter::Choice& choice : parameter.choices)  // these come back to the last digit
    if (entryFor(parameter, choice.value).values == entry.values) return choice.value;
  if (std::holds_alternative<double>(parameter.standard)) return scalarOf(arrays, name);
  if (entry.values.size() != 3) throw Error(text("The archive's \"", name, "\" are not three numbers."));
  return std::array<double, 3>{entry.values[0], entry.values[1], entry.values[2]};
}

}  // namespace

Arrays toArchive(const Measurement& measurement) {
  const OperatorSpec& op = measurement.op;
  Arrays arrays{{kVersionKey, scalarArray(getFormatVersion(DocumentType::MeasurementArchive))},
                {"task", {{}, {}, std::string(keyOf(op.task))}},
                {"noise", scalarArray(measurement.noise)},
                {"y", toArray(measurement.y)}};
  if (measurement.truth) arrays["truth"] = toArray(*measurement.truth);
  for (const Parameter& parameter : infoOf(op.task).parameters)
    arrays[entryNameOf(parameter)] = entryFor(parameter, parameter.in(op.values));
  return arrays;
}

bool isMeasurementArchive(const Arrays& arrays) {
  return arrays.contains(kVersionKey);
}

Measurement fromArchive(const Arrays& arrays) {
  migrateDocument(DocumentType::MeasurementArchive, {{"format", scalarOf(arrays, kVersionKey)}});
  Measurement measurement;
  OperatorSpec& op = measurement.op;
  op.task = taskNamed(entryOf(arrays, "task").string);
  measurement.noise = scalarOf(arrays, "noise");
  measurement.y = toImage(entryOf(arrays, "y"));
  if (arrays.contains("truth")) measurement.truth = toImage(arrays.at("truth"));
  for (const Parameter& parameter : infoOf(op.task).parameters)
    parameter.set(op.values, valueInArchive(parameter, arrays));
  validate(measurement);
  return measurement;
}

}  // namespace dcts
