#include "ui/restore/actions.h"

#include "ui/widgets/keyed_action.h"

namespace dcts::ui {

RestoreActions::RestoreActions(QWidget* workspace) {
  open = keyedAction(workspace, "&Open picture…", "Ctrl+O", "open");
  import = keyedAction(workspace, "&Import measurement…", "Ctrl+I", "import");
  save = keyedAction(workspace, "&Save result…", "Ctrl+S", "save");
  saveFrame = keyedAction(workspace, "Save this &frame…", "Ctrl+Shift+S", "camera");
  saveMeasurement = keyedAction(workspace, "Save &measurement…", "");
  undo = keyedAction(workspace, "&Undo", "Ctrl+Z");
  redo = keyedAction(workspace, "&Redo", "Ctrl+Shift+Z; Ctrl+Y");
  paste = keyedAction(workspace, "&Paste picture", "Ctrl+V");
  restore = keyedAction(workspace, "&Restore", "Ctrl+R", "restore");
  stop = keyedAction(workspace, "&Stop", "Esc", "stop");
  playPause = keyedAction(workspace, "&Play", "K", "play");
  stepBack = keyedAction(workspace, "Step &back", "J", "step-back");
  stepForward = keyedAction(workspace, "Step &forward", "L", "step-forward");
  zoomIn = keyedAction(workspace, "Zoom &in", "Ctrl++; Ctrl+=");
  zoomOut = keyedAction(workspace, "Zoom &out", "Ctrl+-");
  fit = keyedAction(workspace, "&Whole picture", "Ctrl+0", "fit");
}

}  // namespace dcts::ui
