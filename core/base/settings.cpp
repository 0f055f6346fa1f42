#include "base/settings.h"

#include <cmath>
#include <format>
#include <limits>

#include "base/error.h"

namespace dcts {
namespace {

constexpr std::array<Option, 10> kOptions{{
    {"sigma-src", "σ_src", "Source noise",
     "The noise that each inner flow starts from. Raising it makes the flow trust x_t more and its own path "
     "less.",
     0.05, 20, true, &Settings::sigmaSrc},
    {"kappa", "κ", "Measurement pull",
     "The uncertainty granted to the prior's estimate. Raising it follows the measurement more closely, "
     "noise included.",
     0.01, 10, true, &Settings::kappa},
    {"outer-steps", "L", "Outer steps",
     "The number of noise levels. Raising it lets prior and measurement agree more gradually, and takes "
     "longer.",
     1, 1000, true, &Settings::outerSteps},
    {"inner-steps", "M", "Inner steps",
     "Denoiser calls per level. Raising it keeps more of the variance, so more texture, and takes longer.", 1,
     32, false, &Settings::innerSteps},
    {"sigma-max", "σ_max", "First noise level",
     "Where the schedule starts. Raising it lets the prior decide more of the layout and the colours.", 0.1,
     200, true, &Settings::sigmaMax},
    {"sigma-min", "σ_min", "Last noise level",
     "The last level before the clean picture. Raising it leaves more to the last step, and loses fine "
     "detail.",
     0.005, 2, true, &Settings::sigmaMin},
    {"eta", "η", "Fresh noise",
     "DDIM's share of new noise at each step. Raising it lets the run forget its mistakes.", 0, 1, false,
     &Settings::eta},
    {"step-size", "", "Step size",
     "How hard DAPS or DPS is pushed towards the measurement, as a multiple of the published step. Raising "
     "it follows the measurement more closely, until the run diverges.",
     0.001, 100, true, &Settings::stepSize},
    {"runs", "", "Runs averaged",
     "The result is the mean of this many runs. Raising it removes what chance adds to each, and takes "
     "longer.",
     1, 100, true, &Settings::runs},
    {"seed", "", "Seed", "Chooses the sampler's noise. The same seed gives the same picture.", 0,
     std::numeric_limits<int>::max(), false, &Settings::seed},
}};

}  // namespace

std::string_view keyOf(Sampler sampler) {
  return kSamplers.at(size_t(sampler)).key;
}

Sampler samplerNamed(std::string_view key) {
  for (const SamplerInfo& info : kSamplers)
    if (info.key == key) return info.sampler;
  throw UsageError(text("There is no sampler \"", key, "\". Choose dcts, refresh, ddim, daps or dps."));
}

std::string_view keyOf(Solver solver) {
  return solver == Solver::Paper ? "paper" : "tuned";
}

Solver solverNamed(std::string_view key) {
  for (const Solver solver : {Solver::Paper, Solver::Tuned})
    if (keyOf(solver) == key) return solver;
  throw UsageError(text("There is no solver \"", key, "\". Choose paper or tuned."));
}

bool Option::appliesTo(Sampler sampler) const {
  return kSamplers.at(size_t(sampler)).options.find(text(" ", key, " ")) != std::string_view::npos;
}

double Option::get(const Settings& settings) const {
  return std::visit([&](auto member) { return double(settings.*member); }, field);
}

void Option::set(Settings& settings, double value) const {
  if (!(value >= min && value <= max) || (whole() && value != std::floor(value)))
    throw UsageError(std::format("{} must be a {}number from {:.10g} to {:.10g}, not {:.10g}.", key,
                                 whole() ? "whole " : "", min, max, value));
  if (whole())
    settings.*std::get<1>(field) = int(value);
  else
    settings.*std::get<0>(field) = value;
}

std::span<const Option> options() {
  return kOptions;
}

const Option& optionNamed(std::string_view key) {
  for (const Option& option : kOptions)
    if (option.key == key) return option;
  throw UsageError(text("There is no setting \"", key, "\"."));
}

void validate(const Settings& settings) {
  Settings copy;
  for (const Option& option : kOptions) option.set(copy, option.get(settings));
  if (settings.sigmaMin > settings.sigmaMax)
    throw UsageError(
        text("sigma-min (", settings.sigmaMin, ") must not exceed sigma-max (", settings.sigmaMax, ")."));
}

int stepsPerLevel(const Settings& settings) {
  return settings.sampler == Sampler::Refresh || settings.sampler == Sampler::Dps ? 1 : settings.innerSteps;
}

int totalSteps(const Settings& settings) {
  return settings.outerSteps * stepsPerLevel(settings);
}

bool hasSolver(Sampler sampler) {
  return optionNamed("kappa").appliesTo(sampler);
}

}  // namespace dcts
