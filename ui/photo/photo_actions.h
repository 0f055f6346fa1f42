#pragma once

class QAction;
class QWidget;

namespace dcts::ui {

/// What "Restore my photo" can be told to do, from menus, buttons and keys alike.
struct PhotoActions {
  /// The shortcuts work while `page` is on show.
  explicit PhotoActions(QWidget* page);

  QAction* open;
  QAction* openFolder;
  QAction* save;
  QAction* review;
  QAction* undo;
  QAction* redo;
  QAction* paste;
  QAction* restore;
  QAction* stop;
  QAction* zoomIn;
  QAction* zoomOut;
  QAction* fit;
  QAction* actualSize;
  QAction* marks;
};

}  // namespace dcts::ui
