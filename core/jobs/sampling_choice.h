#pragma once

#include <map>
#include <optional>

#include "engine/tasks.h"

namespace dcts {

/// A preset, and what overrides it.
struct SamplingChoice {
  std::optional<std::string_view> presetName = {};
  std::optional<Sampler> sampler = {};
  std::optional<Solver> solver = {};
  std::map<std::string_view, double> overrides = {};  ///< by Option::key

  /// Throws UsageError.
  Settings settingsFor(Task task, double noise) const;
  /// The overrides and the solver, on top of `settings`. Throws UsageError.
  Settings appliedTo(Settings settings) const;
  bool operator==(const SamplingChoice&) const = default;
};

}  // namespace dcts
