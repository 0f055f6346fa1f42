#pragma once

#include <CLI/CLI.hpp>

#include "jobs/sampling_choice.h"

namespace dcts {

/// The flags for a preset and what overrides it.
struct SamplingFlags : SamplingChoice {
  int samples = 1;

  void addTo(CLI::App& command);
  /// One per sample. Throws UsageError.
  std::vector<Settings> resolve(Task task, double noise) const;
};

}  // namespace dcts
