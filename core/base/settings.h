#pragma once

#include <array>
#include <span>
#include <string_view>
#include <variant>

#include "base/measurement.h"

namespace dcts {

enum class Sampler { Dcts, Refresh, Ddim, Daps, Dps };

struct SamplerInfo {
  Sampler sampler;
  std::string_view key;
  std::string_view label;
  std::string_view options;  ///< the keys of those that it reads, each between spaces
};

inline constexpr std::array<SamplerInfo, 5> kSamplers{{
    {Sampler::Dcts, "dcts", "DCTS",
     " sigma-src kappa outer-steps inner-steps sigma-max sigma-min runs seed "},
    {Sampler::Refresh, "refresh", "Point refresh", " kappa outer-steps sigma-max sigma-min runs seed "},
    {Sampler::Ddim, "ddim", "DDIM", " kappa outer-steps inner-steps sigma-max sigma-min eta runs seed "},
    {Sampler::Daps, "daps", "DAPS", " outer-steps inner-steps sigma-max sigma-min step-size runs seed "},
    {Sampler::Dps, "dps", "DPS", " outer-steps step-size runs seed "},
}};

std::string_view keyOf(Sampler sampler);
/// Throws UsageError for an unknown key.
Sampler samplerNamed(std::string_view key);

/// DAPS takes this many at each level. Each applies the operator and its adjoint.
inline constexpr int kLangevinSteps = 100;

/// How the measurement enters each step of the samplers that have a κ.
enum class Solver {
  Paper,  ///< equations (10) and (11), solved as the paper does
  Tuned,  ///< our own, as docs/method.md describes
};

std::string_view keyOf(Solver solver);
/// Throws UsageError for an unknown key.
Solver solverNamed(std::string_view key);

/// What decides a run, besides the measurement and the prior. Start from preset().
struct Settings {
  double sigmaSrc = 1;
  double kappa = 1;
  int outerSteps = 150;  ///< L
  int innerSteps = 2;    ///< M
  double sigmaMax = 100;
  double sigmaMin = 0.1;
  int seed = 0;
  Solver solver = Solver::Paper;
  Sampler sampler = Sampler::Dcts;
  double eta = 0;       ///< DDIM's share of fresh noise
  double stepSize = 1;  ///< of DAPS and DPS, as a multiple of the published one
  int runs = 1;         ///< the result is their mean

  bool operator==(const Settings&) const = default;
};

/// One numeric setting. Flags, help, sliders, validation and saved files all walk options().
struct Option {
  std::string_view key;     ///< the flag's name, such as "sigma-src"
  std::string_view symbol;  ///< the paper's, such as "σ_src"; "_" starts a subscript
  std::string_view label;
  std::string_view help;  ///< what raising it does
  double min;
  double max;
  bool logarithmic;
  std::variant<double Settings::*, int Settings::*> field;

  bool whole() const { return field.index() == 1; }
  /// Whether that sampler reads it.
  bool appliesTo(Sampler sampler) const;
  double get(const Settings& settings) const;
  /// Throws UsageError for a value out of range, or a fraction where a whole number is due.
  void set(Settings& settings, double value) const;
};

std::span<const Option> options();
/// Throws UsageError for an unknown key.
const Option& optionNamed(std::string_view key);

/// Throws UsageError for a setting out of range.
void validate(const Settings& settings);

/// The first is the default.
inline constexpr std::array<std::string_view, 3> kPresets{"fast", "best", "paper"};

/// Denoiser calls at each noise level: M, where the sampler has one.
int stepsPerLevel(const Settings& settings);
/// Of one run: L·M.
int totalSteps(const Settings& settings);
/// Whether the sampler forms m_y, and so has a solver and a κ.
bool hasSolver(Sampler sampler);
/// Phase magnitudes stay the same when any colour channel turns by 180°, so this many pictures fit them.
inline constexpr int kTurns = 8;

}  // namespace dcts
