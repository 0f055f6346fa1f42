#include "ui/photo/photo_actions.h"

#include "ui/widgets/keyed_action.h"

namespace dcts::ui {

PhotoActions::PhotoActions(QWidget* page)
    : open(keyedAction(page, "&Open photo…", "Ctrl+O", "photo")),
      openFolder(keyedAction(page, "Open &folder…", "Ctrl+Alt+O", "open")),
      save(keyedAction(page, "&Save photo…", "Ctrl+S", "save")),
      review(keyedAction(page, "&Back to the folder", "Alt+Left", "arrow-left")),
      undo(keyedAction(page, "&Undo", "Ctrl+Z")),
      redo(keyedAction(page, "&Redo", "Ctrl+Shift+Z; Ctrl+Y")),
      paste(keyedAction(page, "&Paste photo", "Ctrl+V")),
      restore(keyedAction(page, "&Restore", "Ctrl+R", "restore")),
      stop(keyedAction(page, "&Stop", "Esc", "stop")),
      zoomIn(keyedAction(page, "Zoom &in", "Ctrl++; Ctrl+=", "plus")),
      zoomOut(keyedAction(page, "Zoom &out", "Ctrl+-", "minus")),
      fit(keyedAction(page, "&Whole photo", "Ctrl+0", "fit")),
      actualSize(keyedAction(page, "&Actual size", "Ctrl+Alt+0; Z")),
      marks(keyedAction(page, "&Mark the faces", "M")) {
  marks->setCheckable(true);
  marks->setChecked(true);
}

}  // namespace dcts::ui
