#include "ui/restore/stored_setup.h"

#include "jobs/saved_recipe.h"
#include "ui/support/convert.h"

namespace dcts::ui {

Project::Json storeInput(Project& project, const InputPointer& input) {
  Project::Json json{{"name", input->name.toStdString()}, {"note", input->note.toStdString()}};
  if (input->imported)
    json["measurement"] = project.add(input->imported);
  else
    json["face"] = project.attach(std::shared_ptr<const Image>(input, &input->face));
  return json;
}

InputPointer readInput(const Project& project, const Project::Json& json) {
  const QString name = qt(json.at("name").get<std::string>());
  if (json.contains("measurement")) return measuredInput(name, project.measurement(json["measurement"]));
  const auto face = project.image(json.at("face"));
  if (face->channels != 3 || face->height != kFaceSide || face->width != kFaceSide)
    throw Error(text("The project holds a face of ", face->shape(), "."));
  for (const InputPointer& sample : sampleInputs())
    if (sample->name == name && sample->face == *face) return sample;
  return faceInput(name, qt(json.at("note").get<std::string>()), *face);
}

void storeSetup(Project& project, const Setup& setup) {
  const Problem& problem = setup.problem;
  // Also the parameters of the other tasks, which the controls keep.
  Project::Json degradation{{"noise-seed", problem.seed}};
  for (const TaskInfo& info : tasks()) {
    OperatorSpec op = problem.op;
    op.task = info.task;
    degradation.update(toJson(op, problem.noise));
  }
  degradation["task"] = keyOf(problem.op.task);
  for (const Parameter* parameter : allParameters()) {
    const std::string key(parameter->key);
    if (const auto* drawing = parameter->drawingIn(problem.op.values))
      degradation[key + "-drawing"] = drawing->key;
    if (const Image* pattern = parameter->patternIn(problem.op.values)) {
      degradation[key] = project.attach(std::make_shared<const Image>(*pattern));
      degradation[key + "-name"] = problem.patternName(*parameter).toStdString();
    }
  }
  project.parts["restore"] = {{"input", storeInput(project, problem.input)},
                              {"degradation", degradation},
                              {"preset", setup.presetName},
                              {"settings", toJson(setup.settings)}};
  if (setup.assumedNoise) project.parts["restore"]["assumed-noise"] = *setup.assumedNoise;
}

Setup setupIn(const Project& project) {
  const Project::Json& json = project.parts.at("restore");
  const Project::Json& degradation = json.at("degradation");
  Problem problem{readInput(project, json.at("input")),
                  {taskNamed(degradation.at("task").get<std::string>())},
                  {},
                  degradation.at("noise"),
                  degradation.at("noise-seed")};
  const ParameterValues values = valuesFrom(degradation);
  for (const Parameter* parameter : allParameters()) {
    const std::string key(parameter->key);
    parameter->set(problem.op.values, parameter->in(values));
    if (degradation.contains(key + "-drawing"))
      problem.setPattern(*parameter, degradation[key + "-drawing"].get<std::string>());
    if (parameter->isPattern() && degradation.contains(key))
      problem.setPattern(*parameter, *project.image(degradation[key]),
                         qt(degradation.value(key + "-name", "")));
  }
  validate(problem.op.values, problem.noise);
  Setup setup{problem};
  if (const auto known = std::ranges::find(kPresets, json.at("preset").get<std::string>());
      known != kPresets.end())
    setup.presetName = *known;
  setup.settings = settingsFrom(json.at("settings"));
  if (json.contains("assumed-noise")) setup.assumedNoise = json["assumed-noise"].get<double>();
  validate(problem.op.values, setup.noiseToAssume());
  return setup;
}

}  // namespace dcts::ui
