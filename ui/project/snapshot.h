#pragma once

// The window's work on its way into a project, and out of one.

#include "jobs/history.h"
#include "jobs/project/project.h"

namespace dcts::ui {

class Workspace;
struct Shared;

/// Quick to take, and safe to hand to another thread.
class Snapshot {
 public:
  Snapshot(const Shared& shared, const std::vector<Workspace*>& workspaces);

  /// It may hash the prior, so keep it off the window's thread.
  Project project() const;

 private:
  Project workspaces_;
  History history_;
  std::optional<Prior> prior_;
};

/// The parts of a project that belong to no one workspace.
struct OpenedProject {
  Project project;
  History history;
  RecordPointer shown;         ///< the result that Restore had on show, if any
  std::optional<Prior> prior;  ///< the one to use, if it is at hand
  std::vector<std::string> mismatches;

  /// It may hash priors, so keep it off the window's thread. Throws Error.
  static OpenedProject of(Project project, const std::optional<Prior>& currentPrior);
};

}  // namespace dcts::ui
