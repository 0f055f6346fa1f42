#pragma once

#include "ui/restore/files.h"
#include "ui/restore/session.h"
#include "ui/support/run_history.h"
#include "ui/support/runner.h"

namespace dcts::ui {

/// What the main window hands to each workspace after Restore. All of it outlives them.
struct Shared {
  /// The one engine and its prior. Work on it through an Errand (ui/support/errand.h).
  Runner& runner;
  /// The current input and settings (setup()) and their measurement (scene()). Follow its changed(), and
  /// change them with edit(), which can be undone, and which Restore runs if that is quick.
  Session& session;
  /// Opens inputs.
  Files& files;
  RunHistory& history;
};

}  // namespace dcts::ui
