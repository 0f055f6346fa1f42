#pragma once

#include "jobs/history.h"
#include "jobs/project/project.h"

namespace dcts {

/// Sets the project's part "history".
void storeHistory(Project& project, const History& history);
/// Throws as Project does.
History historyIn(const Project& project);

}  // namespace dcts
