// The part of a project that Learn stores: the plane's scene and the opened step.

#include "jobs/album/photo_json.h"
#include "jobs/project/project.h"
#include "jobs/saved_recipe.h"
#include "ui/learn/learn_workspace.h"
#include "ui/support/convert.h"

namespace dcts::ui {
namespace {

constexpr const char* kLearnPart = "learn";
/// In the order of Scrubber::Preset.
constexpr std::array<std::string_view, 3> kLearnPresetKeys{"lesson", "paper", "restore"};

Project::Json serializePlaneScene(const plane::Scene& scene) {
  auto components = Project::Json::array();
  for (const auto& [centre, angle, along, across, weight] : scene.blobs)
    components.push_back({{"centre", {centre.x, centre.y}},
                          {"angle", angle},
                          {"along", along},
                          {"across", across},
                          {"weight", weight}});
  const auto& [through, angle, noise] = scene.reading;
  return {{"components", components},
          {"measurement", {{"through", {through.x, through.y}}, {"angle", angle}, {"noise", noise}}},
          {"exact", scene.exactMoment},
          {"settings", toJson(scene.settings)},
          {"run", scene.wholeRun},
          {"x", {scene.x.x, scene.x.y}},
          {"sigma-t", scene.sigmaT},
          {"sigma-next", scene.sigmaNext},
          {"particles", scene.particles}};
}

plane::Scene parsePlaneScene(const Project::Json& json) {
  const auto parsePoint = [](const Project::Json& point) { return plane::Point{point.at(0), point.at(1)}; };
  const Project::Json& measurement = json.at("measurement");
  plane::Scene scene{
      {},
      {parsePoint(measurement.at("through")), measurement.at("angle"), measurement.at("noise")},
      json.at("exact"),
      settingsFrom(json.at("settings")),
      json.at("run"),
      parsePoint(json.at("x")),
      json.at("sigma-t"),
      json.at("sigma-next"),
      json.at("particles")};
  for (const Project::Json& component : json.at("components"))
    scene.blobs.push_back({parsePoint(component.at("centre")), component.at("angle"), component.at("along"),
                           component.at("across"), component.at("weight")});
  validate(scene);
  return scene;
}

}  // namespace

void LearnWorkspace::storeIn(Project& project) const {
  const learn::LearnState current = state();
  Project::Json& part = project.parts[kLearnPart];
  part = {{"on-plane", current.onPlane},
          {"plane", serializePlaneScene(current.plane)},
          {"with-refresh", current.withRefresh},
          {"preset", kLearnPresetKeys.at(size_t(scrubber_.preset()))},
          {"settings", toJson(current.place.settings)},
          {"step", current.place.step()}};
  if (current.closeUp) part["open"] = learn::kStepPartKeys.at(size_t(*current.closeUp));
}

std::function<void()> LearnWorkspace::readFrom(const Project& project) try {
  if (!project.parts.contains(kLearnPart)) return {};
  const Project::Json& part = project.parts[kLearnPart];
  const Settings settings = settingsFrom(part.at("settings"));
  validate(settings);
  const int step =
      std::clamp(part.at("step").get<int>(), 0, settings.outerSteps * stepsPerLevel(settings) - 1);
  learn::LearnState stored{part.at("on-plane"), parsePlaneScene(part.at("plane")), part.at("with-refresh"),
                           learn::StepPlace::of(settings, step)};
  if (part.contains("open")) stored.closeUp = enumNamed<learn::StepPart>(learn::kStepPartKeys, part["open"]);
  return [this, stored, preset = enumNamed<Scrubber::Preset>(kLearnPresetKeys, part.at("preset"))] {
    if (scrubber_.locked()) scrubber_.stop();
    scrubber_.usePreset(preset);
    adopt(stored);
    history_.clear();
  };
} catch (const UsageError& error) {
  // A setting out of range here must not make the rest of the project unreadable.
  return [this, message = QString(error.what())] { emit failed("Learn's scene was not opened. " + message); };
}

}  // namespace dcts::ui
