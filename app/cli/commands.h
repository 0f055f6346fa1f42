#pragma once

#include <CLI/CLI.hpp>

namespace dcts {

void addDegradeCommand(CLI::App& app);
void addRestoreCommand(CLI::App& app);
void addSweepCommand(CLI::App& app);
void addEvaluateCommand(CLI::App& app);
void addAnimateCommand(CLI::App& app);
void addDenoiseCommand(CLI::App& app);
void addModelsCommand(CLI::App& app);

}  // namespace dcts
