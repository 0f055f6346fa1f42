#include "cli/sampling_flags.h"

#include "base/error.h"
#include "common/flags.h"

namespace dcts {

void SamplingFlags::addTo(CLI::App& command) {
  constexpr const char* kGroup = "Sampling";
  constexpr int kMaxSamples = 1000;
  Choices<std::string_view> presets;
  for (const std::string_view name : kPresets) presets.emplace_back(name, name);
  addChoice(command, "--preset", presetName, presets,
            text("Sets all of the flags below (default: ", kPresets.front(), ")"))
      ->group(kGroup);
  Choices<Sampler> samplers;
  for (const SamplerInfo& info : kSamplers) samplers.emplace_back(info.key, info.sampler);
  addChoice(command, "--sampler", sampler, samplers, "DCTS (the default), its ablations, or its rivals")
      ->group(kGroup);
  for (const Option& option : options()) {
    const auto override = [this, &option](double value) { overrides[option.key] = value; };
    const std::string symbol =
        option.symbol.empty() ? "" : text(option.symbol, ", ", option.min, " to ", option.max, ". ");
    command.add_option_function<double>(text("--", option.key), override, text(symbol, option.help))
        ->type_name(option.whole() ? "INT" : "FLOAT")
        ->group(kGroup);
  }
  addChoice(command, "--solver", solver,
            {{std::string(keyOf(Solver::Paper)), Solver::Paper},
             {std::string(keyOf(Solver::Tuned)), Solver::Tuned}},
            "The paper's equations (10) and (11), or this program's own")
      ->group(kGroup);
  command.add_option("--samples", samples, "Results per input, from consecutive seeds")
      ->check(CLI::Range(1, kMaxSamples).description(""))
      ->group(kGroup);
}

std::vector<Settings> SamplingFlags::resolve(Task task, double noise) const {
  const Settings settings = settingsFor(task, noise);
  std::vector<Settings> all(samples, settings);
  for (int i = 0; i < samples; ++i) optionNamed("seed").set(all[i], double(settings.seed) + i);
  return all;
}

}  // namespace dcts
