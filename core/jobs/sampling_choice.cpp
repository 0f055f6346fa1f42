#include "jobs/sampling_choice.h"

namespace dcts {

Settings SamplingChoice::settingsFor(Task task, double noise) const {
  return appliedTo(
      preset(presetName.value_or(kPresets.front()), task, noise, sampler.value_or(Sampler::Dcts)));
}

Settings SamplingChoice::appliedTo(Settings settings) const {
  settings.sampler = sampler.value_or(settings.sampler);
  for (const auto& [key, value] : overrides) optionNamed(key).set(settings, value);
  settings.solver = solver.value_or(settings.solver);
  validate(settings);
  return settings;
}

}  // namespace dcts
