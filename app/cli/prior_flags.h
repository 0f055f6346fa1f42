#pragma once

#include <CLI/CLI.hpp>

#include "engine/engine.h"
#include "jobs/priors.h"

namespace dcts {

/// The flags that choose a prior and where it runs.
struct PriorFlags {
  std::string name{kBundledPrior};
  std::optional<Prediction> prediction;
  std::optional<Schedule> schedule;
  EngineOptions engine;

  void addTo(CLI::App& command);
  /// Throws Error.
  Prior find() const;
};

/// Loads the prior. One from outside the catalogue is tried on a sample, and gets a warning if it fails.
void loadAndVet(Engine& engine, const Prior& prior);

}  // namespace dcts
