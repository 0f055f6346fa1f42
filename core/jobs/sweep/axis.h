#pragma once

// What a sweep can vary, and the values that it takes. Failures are thrown as UsageError.

#include <span>
#include <string>
#include <vector>

#include "base/settings.h"
#include "jobs/priors.h"

namespace dcts {

/// Each of options(), the assumed σ_y ("noise"), the sampler, the solver or the prior.
struct SweepVariable {
  std::string_view key;     ///< the flag's name
  std::string_view symbol;  ///< as in Fact
  std::string_view label;
  std::string_view help;
  bool numeric = false;
  double min = 0;
  double max = 0;
  bool logarithmic = false;
  bool whole = false;
};

std::span<const SweepVariable> sweepVariables();
const SweepVariable& sweepVariable(std::string_view key);

struct SweepAxis {
  static constexpr size_t kMaxValues = 100;

  const SweepVariable* variable;
  std::vector<std::string> values;  ///< as the variable's flag takes them; no two are equal

  /// For a numeric variable.
  double number(size_t index) const;
  /// Whether something lies between its values: not so for words and seeds.
  bool ordered() const { return variable->numeric && variable->key != "seed"; }
  bool operator==(const SweepAxis&) const = default;
};

/// From a list with commas. Among numbers, "A..B:N" stands for spacedAxis(A, B, N), and "A..B" for every
/// whole number between, or else for five values.
SweepAxis parseAxis(const SweepVariable& variable, std::string_view list);
/// `count` values from `from` to `to`, spaced evenly on the variable's scale, with as few digits as tell them
/// apart. Whole numbers that would repeat are left out.
SweepAxis spacedAxis(const SweepVariable& variable, double from, double to, int count);
/// As many values, between the neighbours of one. At an end of the axis they reach a step beyond it.
SweepAxis narrowed(const SweepAxis& axis, size_t index);
std::string listOfValues(std::span<const std::string> values, std::string_view separator);

/// What --prior takes for it: its name, or its file's path.
std::string priorArgument(const Prior& prior);

}  // namespace dcts
