#include "base/presets.h"

#include <algorithm>

namespace dcts {
namespace {

Settings paperPreset(Task task) {
  Settings settings;
  settings.kappa = task == Task::SuperResolution ? 1 : task == Task::Colorize ? 0.25 : 0.5;
  settings.innerSteps = task == Task::Phase ? 8 : 2;
  return settings;
}

/// Tuned with the bundled prior on its validation faces. docs/model-card.md has the scores.
Settings fastPreset(Task task, double noise) {
  Settings settings;
  settings.solver = Solver::Tuned;
  settings.outerSteps = 10;
  settings.sigmaSrc = 5;
  settings.sigmaMax = 1;
  // Levels above 2·σ_y would smooth away what a clean measurement holds.
  settings.sigmaMin = std::clamp(2 * noise, 0.04, 0.1);
  switch (task) {
    case Task::SuperResolution:  // aliasing acts like noise, and outweighs a small σ_y
      settings.kappa = noise < 0.03 ? 0.3 : 1.3;
      settings.outerSteps = 15;
      break;
    case Task::Deblur:
    case Task::Photo:
      settings.kappa = 0.6;
      break;
    case Task::Colorize:  // the high levels decide the colours
      settings.kappa = 0.25;
      settings.sigmaSrc = 1;
      settings.outerSteps = 30;
      settings.innerSteps = 1;
      settings.sigmaMax = 200;
      break;
    case Task::Phase:  // most steps go to the search at high levels, where an inner flow adds nothing
      settings.kappa = 1.2;
      settings.sigmaSrc = 1;
      settings.sigmaMin = std::clamp(noise, 0.05, 0.1);
      settings.outerSteps = 160;
      settings.innerSteps = 1;
      settings.sigmaMax = 20;
      break;
  }
  return settings;
}

/// About ten seconds on two cores. A mean of short runs beats one long run, which drifts towards one guess.
Settings bestPreset(Task task, double noise) {
  Settings settings = fastPreset(task, noise);
  settings.runs = task == Task::Phase ? 5 : 24;
  return settings;
}

/// A rival as it was published.
Settings publishedRival(Sampler sampler, Settings settings) {
  settings.outerSteps = sampler == Sampler::Dps ? 1000 : sampler == Sampler::Daps ? 200 : 150;
  settings.innerSteps = sampler == Sampler::Ddim ? 8 : sampler == Sampler::Daps ? 5 : 1;
  return settings;
}

/// A rival with as many denoiser calls as `own`, and its schedule and solver.
Settings rivalWithin(const Settings& own) {
  Settings settings = own;
  settings.innerSteps = 1;
  settings.outerSteps = std::min(own.outerSteps * own.innerSteps, 1000);
  return settings;
}

/// As a multiple of the published one. Tuned with the bundled prior: docs/comparison.md.
double tunedStepSize(Sampler sampler, Task task, int outerSteps) {
  if (sampler == Sampler::Daps) return task == Task::Colorize ? 0.2 : task == Task::Phase ? 0.5 : 0.33;
  if (sampler != Sampler::Dps) return 1;
  // Each step of DPS has the same length, so it is their sum that must suit the task.
  const double sum = task == Task::Colorize ? 100 : task == Task::Phase ? 1500 : 6000;
  return std::min(sum / outerSteps, optionNamed("step-size").max);
}

}  // namespace

Settings namedTaskPreset(std::string_view name, Task task, double noise) {
  return name == "paper"  ? paperPreset(task)
         : name == "fast" ? fastPreset(task, noise)
                          : bestPreset(task, noise);
}

Settings rivalPreset(std::string_view name, Task task, const Settings& own, Sampler sampler) {
  Settings settings = name == "paper" ? publishedRival(sampler, own) : rivalWithin(own);
  settings.sampler = sampler;
  settings.stepSize = tunedStepSize(sampler, task, settings.outerSteps);
  return settings;
}

}  // namespace dcts
