#pragma once

#include <QImage>
#include <QMap>
#include <QString>
#include <memory>

#include "jobs/import.h"
#include "jobs/result_file.h"

namespace dcts::ui {

/// A measurement's file, and what the person said about it.
struct Import {
  QString path;
  std::shared_ptr<const MeasurementFile> file;
  ImportChoices given = {};
  QMap<std::string_view, QString> patternPaths = {};  ///< by the parameter's key
  KernelUse kernelUse = KernelUse::Convolve;
  QString truthPath = {};
};

/// A good picture to degrade, or an imported measurement.
struct Input {
  QString name;
  QString note;  ///< a credit, or how the picture was framed
  QImage thumbnail;
  Image face = {};
  std::shared_ptr<const Measurement> imported = {};
  Import origin = {};  ///< of `imported`
};

using InputPointer = std::shared_ptr<const Input>;

/// The sample faces, the same objects for every workspace.
const std::vector<InputPointer>& sampleInputs();

/// A good picture to degrade.
InputPointer faceInput(const QString& name, const QString& note, const Image& face);
/// A measurement whose file is not at hand.
InputPointer measuredInput(const QString& name, const std::shared_ptr<const Measurement>& measurement);

/// What decides the measurement. An imported one brings its own operator and noise.
struct Problem {
  InputPointer input = {};
  OperatorSpec op = {};                               ///< it keeps the values of the other tasks too
  QMap<std::string_view, QString> patternNames = {};  ///< where each pattern that is not drawn came from
  double noise = 0.05;
  int seed = 0;  ///< draws the noise, and any shake or scratches

  /// The pattern itself with its name, or the key of a drawing.
  void setPattern(const Parameter& parameter, const ParameterValue& value, const QString& name = {});
  QString patternName(const Parameter& parameter) const { return patternNames.value(parameter.key); }
  const Measurement* imported() const { return input ? input->imported.get() : nullptr; }
  Task task() const { return imported() != nullptr ? imported()->op.task : op.task; }
  double noiseLevel() const { return imported() != nullptr ? imported()->noise : noise; }
  bool operator==(const Problem&) const = default;
};

/// It may degrade a face, so keep it off the window's thread.
std::shared_ptr<const Measurement> measurementOf(const Problem& problem);

/// Everything that the person has chosen, and that Undo brings back.
struct Setup {
  Problem problem;
  std::string_view presetName = kPresets[0];
  Settings settings = preset(presetName, problem.task(), problem.noiseLevel());
  /// What the sampler is told in place of the measurement's σ_y. It comes with a cell of a sweep.
  std::optional<double> assumedNoise = {};

  double noiseToAssume() const { return assumedNoise.value_or(problem.noiseLevel()); }

  /// The preset for this problem and sampler, with the given seed.
  Settings presetSettings(int seed) const {
    Settings standard = preset(presetName, problem.task(), noiseToAssume(), settings.sampler);
    standard.seed = seed;
    return standard;
  }
  bool followsPreset() const { return settings == presetSettings(settings.seed); }
  void resetToPreset() { settings = presetSettings(settings.seed); }
  bool operator==(const Setup&) const = default;
};

/// A problem's measurement, with its pictures.
struct Scene {
  Problem problem;
  std::shared_ptr<const Measurement> measurement;
  QImage y;
  QImage original;  ///< null where it is unknown
  QImage pattern;   ///< null for a task without one
  Origin origin;    ///< for the recipes of its runs
};

}  // namespace dcts::ui
