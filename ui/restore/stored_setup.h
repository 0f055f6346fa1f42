#pragma once

// The Restore workspace's part of a project.

#include "jobs/project/project.h"
#include "ui/restore/setup.h"

namespace dcts::ui {

Project::Json storeInput(Project& project, const InputPointer& input);
/// Throws as Project does.
InputPointer readInput(const Project& project, const Project::Json& json);

void storeSetup(Project& project, const Setup& setup);
/// Throws as Project does.
Setup setupIn(const Project& project);

}  // namespace dcts::ui
